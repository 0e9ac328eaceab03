framewatch_tests(LINK fw_os)
