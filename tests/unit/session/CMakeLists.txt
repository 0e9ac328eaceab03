framewatch_tests(session LINK fw_alerts core_helpers)
