framewatch_tests()
framewatch_tests(FOLDER heavy LABEL heavy)
set_tests_properties(integration.compare.heavy.coins PROPERTIES RUN_SERIAL ON)
