# A game's own project. It adds the checkout in FRAMEWATCH_SOURCE, or else finds an installed copy.
cmake_minimum_required(VERSION 3.16)
project(game C)
enable_testing()

if(FRAMEWATCH_SOURCE)
  # nng has a target of this name too.
  add_custom_target(dist)
  add_subdirectory("${FRAMEWATCH_SOURCE}" framewatch)
  set(static framewatch::client)
else()
  find_package(framewatch REQUIRED)
  set(static framewatch::client_static)
  add_executable(shared_game game.c)
  target_link_libraries(shared_game framewatch::client)
  if(WIN32)
    add_executable(unloader windows_unloader.c)
    target_include_directories(unloader PRIVATE
      $<TARGET_PROPERTY:framewatch::client,INTERFACE_INCLUDE_DIRECTORIES>)
    add_executable(stalls windows_stalls.c)
    target_link_libraries(stalls framewatch::client)
    add_library(level SHARED windows_level.c)
    set_target_properties(level PROPERTIES PREFIX "")
    target_compile_options(stalls PRIVATE -O2 -g)
    target_compile_options(level PRIVATE -O2 -g)
    # The program is known by a CodeView record, and the library by its time stamp.
    target_link_options(stalls PRIVATE LINKER:--build-id)
    target_link_options(level PRIVATE LINKER:--insert-timestamp)
  endif()
endif()

add_executable(static_game game.c)
target_link_libraries(static_game ${static})

# As Android loads a game. It links only if everything in it is position-independent.
add_library(plug_in SHARED game.c)
target_link_libraries(plug_in ${static})
