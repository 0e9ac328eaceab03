framewatch_tests(cli LINK fw_capture fw_proto dep::nng)
