framewatch_tests(store LINK fw_store core_helpers dep::sqlite)
