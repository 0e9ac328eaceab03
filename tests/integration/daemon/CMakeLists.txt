framewatch_tests(daemon)
