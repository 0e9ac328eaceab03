# A runtime that is not sanitized cannot load a library that is.
if(FRAMEWATCH_SANITIZE)
  return()
endif()

framewatch_tests(bindings LABEL heavy)
add_dependencies(bindings_helpers framewatch_shared)
target_compile_definitions(bindings_helpers PUBLIC
  SHARED_LIBRARY="$<TARGET_FILE:framewatch_shared>"
  LIBRARY_FOLDER="$<TARGET_FILE_DIR:framewatch_shared>"
  C_COMPILER="${CMAKE_C_COMPILER}"
  NM="${CMAKE_NM}")
