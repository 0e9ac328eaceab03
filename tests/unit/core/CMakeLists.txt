framewatch_tests(core LINK fw_command fw_codec fw_render)
