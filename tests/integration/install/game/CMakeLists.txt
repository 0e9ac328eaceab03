# A game with flags, options, a test, a package and files to install of its own. It has no version,
# no build type and no C, which are what a subproject is likeliest to supply by accident.
cmake_minimum_required(VERSION 3.16)
project(game LANGUAGES CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Werror)

configure_file(game.c game.cpp COPYONLY)
add_executable(game game.cpp)
install(TARGETS game)
enable_testing()
add_test(NAME plays COMMAND game)

if(GAME_TAKES STREQUAL "git")
  include(FetchContent)
  FetchContent_Declare(framewatch GIT_REPOSITORY "${GAME_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(framewatch)
  target_link_libraries(game PRIVATE framewatch::client)
elseif(GAME_TAKES)
  find_package(framewatch 0.1 REQUIRED)
  target_link_libraries(game PRIVATE framewatch::${GAME_TAKES})
endif()

include(CPack)
