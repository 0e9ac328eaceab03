# Included in nng's project by the tests. For Windows, reading windows.h is most of its build.
if(WIN32 AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
  cmake_language(DEFER CALL target_precompile_headers nng PRIVATE src/core/nng_impl.h)
endif()
