framewatch_tests(compatibility
  LINK fw_command fw_proto monitor_helpers dep::nng dep::msgpack dep::sqlite ${CMAKE_DL_LIBS})
target_compile_definitions(compatibility_library PRIVATE
  LIBRARY_FOLDER="$<TARGET_FILE_DIR:framewatch_shared>")
add_dependencies(compatibility_library framewatch_shared)
