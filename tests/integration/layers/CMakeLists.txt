framewatch_tests()
target_compile_definitions(integration_layers_includes PRIVATE CMAKE="${CMAKE_COMMAND}")
