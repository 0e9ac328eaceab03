framewatch_tests(LINK fw_explain fw_render)
