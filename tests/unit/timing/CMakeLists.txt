framewatch_tests(LINK fw_test_scene fw_session)
