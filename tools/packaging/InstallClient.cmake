# Installs the client library with its headers, its pkg-config file and its CMake package. Both find
# the rest from their own place, so `cmake --install --prefix` works and the tree can be moved.

include(CMakePackageConfigHelpers)

# What a game links along with the static library.
set(FRAMEWATCH_LINK_FLAGS "")
foreach(name IN LISTS FRAMEWATCH_SYSTEM_LIBRARIES)
  string(APPEND FRAMEWATCH_LINK_FLAGS " -l${name}")
  target_link_libraries(framewatch_static PRIVATE "$<INSTALL_INTERFACE:${name}>")
endforeach()
if(NOT WIN32)
  string(APPEND FRAMEWATCH_LINK_FLAGS " -pthread")
endif()
if(CMAKE_SYSTEM_NAME MATCHES "Linux|Android")
  string(APPEND FRAMEWATCH_LINK_FLAGS " -ldl -Wl,-z,nodelete")
endif()

set_target_properties(framewatch_shared PROPERTIES EXPORT_NAME client)
set_target_properties(framewatch_static PROPERTIES EXPORT_NAME client_static)
install(TARGETS framewatch_shared framewatch_static EXPORT framewatch)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/client/include/" TYPE INCLUDE)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/framewatch")
write_basic_package_version_file(framewatch-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT framewatch NAMESPACE framewatch:: FILE framewatch-targets.cmake
  DESTINATION "${package_folder}")
install(FILES "${CMAKE_CURRENT_LIST_DIR}/framewatch-config.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/framewatch-config-version.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH FRAMEWATCH_PC_TO_INCLUDE
  "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
include("${CMAKE_CURRENT_LIST_DIR}/StaticLinking.cmake")
configure_file("${CMAKE_CURRENT_LIST_DIR}/framewatch.pc.in" framewatch.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/framewatch.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
