framewatch_tests(session LINK fw_session core_helpers)
