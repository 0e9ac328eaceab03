framewatch_tests(capture LINK fw_capture)
