framewatch_tests(LINK fw_render)
