framewatch_tests(diagnosis LINK fw_analysis fw_capture)
