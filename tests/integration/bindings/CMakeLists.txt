# A runtime that is not sanitized cannot load a library that is.
if(FRAMEWATCH_SANITIZE)
  return()
endif()

framewatch_tests(LABEL heavy)
add_dependencies(integration_bindings_helpers framewatch_shared)
target_compile_definitions(integration_bindings_helpers PUBLIC
  SHARED_LIBRARY="$<TARGET_FILE:framewatch_shared>"
  LIBRARY_FOLDER="$<TARGET_FILE_DIR:framewatch_shared>"
  C_COMPILER="${CMAKE_C_COMPILER}"
  NM="${CMAKE_NM}")
