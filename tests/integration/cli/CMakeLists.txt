framewatch_tests(LINK fw_capture fw_proto dep::nng)
