framewatch_tests()
target_compile_definitions(integration_tooling_configure PRIVATE
  CMAKE="${CMAKE_COMMAND}" C_COMPILER="${CMAKE_C_COMPILER}")
target_compile_definitions(integration_tooling_results PRIVATE CTEST="${CMAKE_CTEST_COMMAND}")
