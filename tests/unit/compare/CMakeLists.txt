framewatch_tests(compare LINK fw_command fw_render fw_capture)
