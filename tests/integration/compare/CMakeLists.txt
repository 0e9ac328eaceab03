framewatch_tests(gating)
framewatch_tests(gating_heavy FOLDER heavy LABEL heavy)
set_tests_properties(gating_heavy.coins PROPERTIES RUN_SERIAL ON)
