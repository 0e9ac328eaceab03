# Lets the installed files find libraries from outside the system's folders, as in a conda
# environment. CMAKE_INSTALL_RPATH_USE_LINK_PATH would miss one that is inside the checkout.

if(DEFINED CMAKE_INSTALL_RPATH OR CMAKE_CROSSCOMPILING)
  return()
endif()

get_property(entries DIRECTORY PROPERTY CACHE_VARIABLES)
list(FILTER entries INCLUDE REGEX "^FRAMEWATCH_.*_LIBRARY$")
set(CMAKE_INSTALL_RPATH "")
foreach(entry IN LISTS entries)
  get_filename_component(folder "${${entry}}" DIRECTORY)
  if(folder AND NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    list(APPEND CMAKE_INSTALL_RPATH "${folder}")
  endif()
endforeach()
list(REMOVE_DUPLICATES CMAKE_INSTALL_RPATH)
