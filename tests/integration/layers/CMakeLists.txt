framewatch_tests(layers)
target_compile_definitions(layers_includes PRIVATE CMAKE="${CMAKE_COMMAND}")
