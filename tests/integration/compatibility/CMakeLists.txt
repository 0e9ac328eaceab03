framewatch_tests(LINK fw_command fw_proto integration_monitor_helpers integration_symbols_helpers
  dep::nng dep::msgpack dep::sqlite ${CMAKE_DL_LIBS})
target_compile_definitions(integration_compatibility_library PRIVATE
  LIBRARY_FOLDER="$<TARGET_FILE_DIR:framewatch_shared>")
add_dependencies(integration_compatibility_library framewatch_shared)
