framewatch_tests(LINK fw_capture)
