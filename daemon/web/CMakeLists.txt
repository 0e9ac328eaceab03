find_path(FRAMEWATCH_DYGRAPHS_DIR dygraph.min.js
  PATHS /usr/share /usr/local/share PATH_SUFFIXES javascript/dygraphs dygraphs/dist
  DOC "The folder that holds dygraph.min.js")
find_file(FRAMEWATCH_DYGRAPHS_LICENSE NAMES LICENSE.txt copyright NO_DEFAULT_PATH
  PATHS "${FRAMEWATCH_DYGRAPHS_DIR}" "${FRAMEWATCH_DYGRAPHS_DIR}/.."
        "${FRAMEWATCH_DYGRAPHS_DIR}/../../doc/libjs-dygraphs"
  DOC "The licence of dygraphs")
if(NOT EXISTS "${FRAMEWATCH_DYGRAPHS_DIR}/dygraph.min.js" OR NOT FRAMEWATCH_DYGRAPHS_LICENSE)
  message(FATAL_ERROR "framewatch needs dygraphs and its licence, which were not found. On Debian or "
                      "Ubuntu install libjs-dygraphs. Elsewhere unpack a release, and give "
                      "-DFRAMEWATCH_DYGRAPHS_DIR=its/dist.")
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.js src/*.css src/*.html)
set(dygraphs "${FRAMEWATCH_DYGRAPHS_DIR}/dygraph.min.js")
add_custom_command(OUTPUT embedded.c
  COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${sources}" "-DDYGRAPHS=${dygraphs}"
          "-DLICENSE=${FRAMEWATCH_DYGRAPHS_LICENSE}" -P "${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake"
  DEPENDS Embed.cmake ${sources} "${dygraphs}" "${FRAMEWATCH_DYGRAPHS_LICENSE}" VERBATIM)
framewatch_library(fw_web)
target_sources(fw_web PRIVATE embedded.c)

if(FRAMEWATCH_TESTS)
  enable_testing()
  add_test(NAME web.browser CONFIGURATIONS heavy
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tests/run.sh" "${PROJECT_BINARY_DIR}/bin")
  set_tests_properties(web.browser PROPERTIES TIMEOUT 300 LABELS heavy SKIP_RETURN_CODE 77)
endif()
