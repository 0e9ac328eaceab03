# cmake -DROOT=FOLDER -P CheckLayers.cmake
# Fails on an include that goes against docs/architecture.md, in the two ways that the targets'
# include paths cannot stop: a library on the compiler's default path, and a path with `..`.
cmake_minimum_required(VERSION 3.16)

# Pairs of patterns: a library's headers, and the only files that may include them. The wire_
# headers are those of proto/ that would bring msgpack-c with them.
set(rules
  "uv[./]" "daemon/(setup|ingest|alerts|console|http)/|daemon/(main|core/os|session|store)|tools/"
  "nng/" "client/|daemon/(setup|ingest)/|tools/cli/"
  "msgpack[./]|wire_(read|write)[.]|decode_parts[.]" "proto/"
  "sqlite3" "daemon/store/"
  "zstd|zdict" "daemon/core/codec/"
  "jansson" "daemon/core/(codec|render)/|tools/(capture|cli|remote)/"
  "microhttpd" "daemon/http/"
  "n?curses|editline/|histedit" "tools/cli/"
  "gc[./]" "tools/demo/"
  "(pthread|threads|netdb|poll|sys/socket)[.]|netinet/"
  "client/|daemon/(setup|ingest|alerts|console|http|session|store)/|daemon/(main|core/os)|tools/")
set(product "proto/|client/(src|include)/|daemon/|tools/(capture|cli|demo|remote)/")

file(GLOB_RECURSE sources RELATIVE "${ROOT}" "${ROOT}/client/*.[ch]" "${ROOT}/daemon/*.[ch]"
     "${ROOT}/proto/*.[ch]" "${ROOT}/tests/*.[ch]" "${ROOT}/tools/*.[ch]")
foreach(source IN LISTS sources)
  file(STRINGS "${ROOT}/${source}" lines REGEX "^ *# *include *[<\"]")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^[^<\"]*.([^>\"]*).*" "\\1" header "${line}")
    if(header MATCHES "^/|[.][.]/")
      message(SEND_ERROR "${source} includes ${header} by its path. Link its folder's target.")
    endif()
    set(rest ${rules})
    while(rest AND source MATCHES "^(${product})")
      list(POP_FRONT rest headers users)
      if(header MATCHES "^(${headers})" AND NOT source MATCHES "^(${users})")
        message(SEND_ERROR "${source} includes ${header}, which is only for ${users}")
      endif()
    endwhile()
  endforeach()
endforeach()
