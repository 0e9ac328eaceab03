framewatch_tests(proto LINK fw_proto dep::msgpack)
