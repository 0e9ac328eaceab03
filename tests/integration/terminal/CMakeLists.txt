framewatch_tests(terminal LABEL heavy)
