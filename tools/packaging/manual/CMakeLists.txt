# The man pages. Their lists come from the tables and the header, so they cannot fall behind.

if(CMAKE_CROSSCOMPILING)
  message(STATUS "No man pages: the program that writes them would be built for another machine")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(framewatch-manual ${sources})
framewatch_configure(framewatch-manual)
target_link_libraries(framewatch-manual PRIVATE fw_command fw_daemon_usage fw_demo_usage)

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
man_page(framewatchd 1)
man_page(framewatch-demo 1)
man_page(framewatch-symbolizer 1)
man_page(framewatch 3 "${PROJECT_SOURCE_DIR}/client/include/framewatch.h")
