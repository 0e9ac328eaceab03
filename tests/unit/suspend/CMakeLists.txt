# The parts of other systems' clients that compile here too.
set(os "${PROJECT_SOURCE_DIR}/client/src/os")
add_library(other_systems STATIC "${os}/suspend/stack_probe.c" "${os}/suspend/unwinder.c"
  "${os}/apple/stacks/frame_chain.c" "${os}/posix/system.c" "${os}/unknown/figures.c"
  "${os}/android/unwind_tables.c")
framewatch_configure(other_systems)
target_include_directories(other_systems PUBLIC "${os}" "${os}/suspend" "${os}/apple/stacks"
  "${os}/generic" "${os}/linux/stacks" "${PROJECT_SOURCE_DIR}/client/include"
  "${PROJECT_SOURCE_DIR}/proto")
target_link_libraries(other_systems PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
framewatch_tests(LINK other_systems)
