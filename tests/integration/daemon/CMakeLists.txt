framewatch_tests()
