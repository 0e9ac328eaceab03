# Finds the system's libraries, each as a target named dep::NAME.

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

# framewatch_find(NAME HEADER file LIBRARY name... PACKAGE debian-package)
function(framewatch_find name)
  cmake_parse_arguments(ARG "" "HEADER;PACKAGE" "LIBRARY" ${ARGN})
  string(TOUPPER "FRAMEWATCH_${name}" prefix)
  find_path(${prefix}_INCLUDE_DIR ${ARG_HEADER})
  find_library(${prefix}_LIBRARY NAMES ${ARG_LIBRARY} NAMES_PER_DIR)
  if(NOT ${prefix}_INCLUDE_DIR OR NOT ${prefix}_LIBRARY)
    message(FATAL_ERROR "framewatch needs ${name}, which was not found. On Debian or Ubuntu install "
                        "${ARG_PACKAGE}; tools/quickstart.sh installs everything that is missing.")
  endif()
  add_library(dep::${name} UNKNOWN IMPORTED)
  set_target_properties(dep::${name} PROPERTIES
    IMPORTED_LOCATION "${${prefix}_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${${prefix}_INCLUDE_DIR}")
endfunction()

framewatch_find(nng HEADER nng/nng.h LIBRARY nng PACKAGE libnng-dev)
framewatch_find(msgpack HEADER msgpack.h LIBRARY msgpack-c msgpackc PACKAGE libmsgpack-dev)

if(NOT FRAMEWATCH_CLIENT_ONLY)
  framewatch_find(uv HEADER uv.h LIBRARY uv PACKAGE libuv1-dev)
  framewatch_find(sqlite HEADER sqlite3.h LIBRARY sqlite3 PACKAGE libsqlite3-dev)
  framewatch_find(zstd HEADER zstd.h LIBRARY zstd PACKAGE libzstd-dev)
  framewatch_find(jansson HEADER jansson.h LIBRARY jansson PACKAGE libjansson-dev)
  framewatch_find(microhttpd HEADER microhttpd.h LIBRARY microhttpd PACKAGE libmicrohttpd-dev)
  framewatch_find(edit HEADER histedit.h LIBRARY edit PACKAGE libedit-dev)
  framewatch_find(ncurses HEADER curses.h LIBRARY ncursesw PACKAGE libncurses-dev)
  # Most systems keep the terminal database in a library of its own.
  find_library(FRAMEWATCH_TINFO_LIBRARY NAMES tinfow tinfo)
  if(FRAMEWATCH_TINFO_LIBRARY)
    target_link_libraries(dep::ncurses INTERFACE "${FRAMEWATCH_TINFO_LIBRARY}")
  endif()
  framewatch_find(gc HEADER gc/gc.h LIBRARY gc PACKAGE libgc-dev)
  if(FRAMEWATCH_TESTS)
    framewatch_find(cmocka HEADER cmocka.h LIBRARY cmocka PACKAGE libcmocka-dev)
  endif()
endif()
