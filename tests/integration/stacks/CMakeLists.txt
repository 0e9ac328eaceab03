add_executable(stuck_server programs/stuck_server.c)
framewatch_configure(stuck_server)
target_compile_options(stuck_server PRIVATE -O2 -g)
target_link_libraries(stuck_server PRIVATE framewatch_static Threads::Threads)

framewatch_tests(LINK fw_test_sampled_game fw_capture fw_codec)
add_dependencies(integration_stacks_hang stuck_server)
target_compile_definitions(integration_stacks_hang PRIVATE STUCK_SERVER="$<TARGET_FILE:stuck_server>")

framewatch_tests(FOLDER heavy LABEL heavy LINK integration_stacks_helpers)
