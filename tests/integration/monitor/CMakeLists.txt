framewatch_tests(monitor LINK framewatch_static)
framewatch_tests(fleet FOLDER heavy LABEL heavy LINK monitor_helpers)
target_compile_definitions(fleet_service PRIVATE
  CMAKE="${CMAKE_COMMAND}" DAEMON_BUILD_FOLDER="${PROJECT_BINARY_DIR}/daemon")
