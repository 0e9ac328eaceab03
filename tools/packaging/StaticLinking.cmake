# What a game that links the installed static library must be told of this system's nng and
# msgpack-c, beyond their names. It adds to FRAMEWATCH_LINK_FLAGS and to the CMake package.

if(FRAMEWATCH_FETCH_DEPS)
  return()
endif()

set(folders "")
foreach(library "${FRAMEWATCH_NNG_LIBRARY}" "${FRAMEWATCH_MSGPACK_LIBRARY}")
  get_filename_component(folder "${library}" DIRECTORY)
  if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES AND NOT folder IN_LIST folders
     AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND folders "${folder}")
    string(REPLACE " " "\\ " escaped "${folder}")
    string(PREPEND FRAMEWATCH_LINK_FLAGS " -L${escaped} ")
    target_link_directories(framewatch_static INTERFACE "$<INSTALL_INTERFACE:${folder}>")
  endif()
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
