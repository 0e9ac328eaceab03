framewatch_tests(javascript LINK fw_fault_rig)
