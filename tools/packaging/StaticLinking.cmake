# What a game that links the installed static library must be told of this system's nng and
# msgpack-c, beyond their names. It adds to FRAMEWATCH_LINK_FLAGS and to the CMake package.

if(FRAMEWATCH_FETCH_DEPS)
  return()
endif()

foreach(library "${FRAMEWATCH_NNG_LIBRARY}" "${FRAMEWATCH_MSGPACK_LIBRARY}")
  get_filename_component(folder "${library}" DIRECTORY)
  if(folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES OR CMAKE_CROSSCOMPILING)
    continue()
  endif()
  string(REPLACE " " "\\ " escaped "${folder}")
  string(PREPEND FRAMEWATCH_LINK_FLAGS " -L${escaped} ")
  if(NOT CMAKE_SKIP_INSTALL_RPATH AND NOT WIN32)
    string(APPEND FRAMEWATCH_LINK_FLAGS " -Wl,-rpath,${escaped}")
  endif()

  get_filename_component(name "${library}" NAME_WE)
  string(REGEX REPLACE "^lib" "" name "${name}")
  get_target_property(linked framewatch_static INTERFACE_LINK_LIBRARIES)
  string(REPLACE "INSTALL_INTERFACE:${name}>" "INSTALL_INTERFACE:${library}>" linked "${linked}")
  set_target_properties(framewatch_static PROPERTIES INTERFACE_LINK_LIBRARIES "${linked}")
endforeach()

# With -static the linker takes nng's archive, and no file says whether that needs mbedTLS.
get_filename_component(folder "${FRAMEWATCH_NNG_LIBRARY}" DIRECTORY)
if(EXISTS "${folder}/libnng.a")
  file(STRINGS "${folder}/libnng.a" uses_mbedtls REGEX "mbedtls_ssl_init" LIMIT_COUNT 1)
  if(uses_mbedtls)
    string(REPLACE "-lnng " "-lnng -lmbedtls -lmbedx509 -lmbedcrypto " FRAMEWATCH_LINK_FLAGS
      "${FRAMEWATCH_LINK_FLAGS}")
  endif()
endif()
