framewatch_tests(LINK fw_ingest)
