framewatch_tests(LINK fw_proto dep::msgpack)
