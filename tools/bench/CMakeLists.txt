# The standard frame is built twice: into the program, and into a module on the shared library.
add_library(bench_shared_frame MODULE standard_frame.c)
framewatch_configure(bench_shared_frame)
target_link_libraries(bench_shared_frame PRIVATE framewatch_shared)

framewatch_program(framewatch-bench LINK framewatch_static fw_test_support compare_helpers ${CMAKE_DL_LIBS})
add_dependencies(framewatch-bench bench_shared_frame)
target_compile_definitions(framewatch-bench PRIVATE
  SHARED_FRAME_MODULE="$<TARGET_FILE:bench_shared_frame>")
