# The settings that hold only for a .deb, or that need dpkg. CPack reads this as it starts.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
if(CMAKE_VERSION VERSION_LESS 3.19)
  message(FATAL_ERROR "The .deb needs CMake 3.19 or later, and this is ${CMAKE_VERSION}.")
endif()
# Without it, CPack only warns, and leaves the dependencies out.
find_program(shlibdeps dpkg-shlibdeps)
find_program(file_program file)
if(NOT shlibdeps OR NOT file_program)
  message(FATAL_ERROR "The .deb needs dpkg-shlibdeps and file. Install dpkg-dev and file.")
endif()

# Otherwise the prefix is the staging folder, and the systemd unit would name the daemon there.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/Stage.cmake")

# Linking libframewatch.a takes the -dev packages, whose names differ between releases.
set(packages "")
foreach(library IN LISTS CPACK_FRAMEWATCH_CLIENT_LIBRARIES)
  execute_process(COMMAND dpkg-query --search "${library}" OUTPUT_VARIABLE owner ERROR_QUIET)
  if(NOT owner MATCHES "^([^:]+):")
    message(FATAL_ERROR "No package has ${library}, so a .deb could not depend on it. "
                        "Build against the system's nng and msgpack-c.")
  endif()
  list(APPEND packages "${CMAKE_MATCH_1}")
endforeach()
list(JOIN packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
# The client loads it only when it is asked for stacks, so dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libunwind8)
