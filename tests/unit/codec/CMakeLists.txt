framewatch_tests(LINK fw_test_samples fw_codec)
