framewatch_tests(LABEL heavy)
