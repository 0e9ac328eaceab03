framewatch_tests(LINK fw_capture fw_proto dep::nng dep::sqlite)
framewatch_tests(FOLDER heavy LABEL heavy LINK integration_symbols_helpers)
target_compile_definitions(integration_symbols_helpers PRIVATE
  CLIENT_FOLDER="$<TARGET_FILE_DIR:framewatch_shared>")
add_dependencies(integration_symbols_helpers framewatch_shared)
