framewatch_tests(diagnosis LINK fw_metrics fw_capture)
