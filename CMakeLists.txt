cmake_minimum_required(VERSION 3.16)
project(framewatch VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Frame-time telemetry for games")

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(FRAMEWATCH_IS_SUBPROJECT OFF)
else()
  set(FRAMEWATCH_IS_SUBPROJECT ON)
endif()

option(FRAMEWATCH_CLIENT_ONLY "Build only the client library" ${FRAMEWATCH_IS_SUBPROJECT})
option(FRAMEWATCH_TESTS "Build the tests and benchmarks" ON)
option(FRAMEWATCH_WERROR "Treat compiler warnings as errors" OFF)
set(FRAMEWATCH_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=, such as address,undefined")

if(NOT FRAMEWATCH_IS_SUBPROJECT)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

framewatch_add_folders(proto client)

if(NOT FRAMEWATCH_CLIENT_ONLY)
  framewatch_add_folders(web daemon tools/capture tools/cli tools/demo)
  if(FRAMEWATCH_TESTS)
    enable_testing()
    framewatch_add_folders(tools/loadgen tests tools/bench)
  endif()
endif()
