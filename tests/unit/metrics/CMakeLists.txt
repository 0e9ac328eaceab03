framewatch_tests(LINK fw_command fw_render fw_capture)
