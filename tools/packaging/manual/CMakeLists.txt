# The man pages. Their lists come from the programs and the header, so they cannot fall behind.

if(CMAKE_CROSSCOMPILING)
  message(STATUS "No man pages: writing them runs the programs, which are for another machine")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(framewatch-manual ${sources} "${PROJECT_SOURCE_DIR}/tools/cli/complete/program_help.c")
framewatch_configure(framewatch-manual)
target_include_directories(framewatch-manual PRIVATE "${PROJECT_SOURCE_DIR}/tools/cli/complete")
target_link_libraries(framewatch-manual PRIVATE fw_command)

# It follows SOURCE_DATE_EPOCH.
string(TIMESTAMP date "%Y-%m-%d" UTC)
add_custom_target(framewatch_man_pages ALL)

# man_page(NAME SECTION [SUBJECT])
function(man_page name section)
  set(page "${name}.${section}")
  configure_file("${page}.in" "${page}.in" @ONLY)
  add_custom_command(OUTPUT "${page}" COMMAND framewatch-manual "${page}.in" "${page}" ${ARGN}
    DEPENDS framewatch-manual "${CMAKE_CURRENT_BINARY_DIR}/${page}.in" ${ARGN} VERBATIM)
  target_sources(framewatch_man_pages PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${page}")
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${page}"
    DESTINATION "${CMAKE_INSTALL_MANDIR}/man${section}")
endfunction()

man_page(framewatch 1)
man_page(framewatchd 1 "$<TARGET_FILE:framewatchd>")
man_page(framewatch-demo 1 "$<TARGET_FILE:framewatch-demo>")
man_page(framewatch 3 "${PROJECT_SOURCE_DIR}/client/include/framewatch.h")
