add_executable(slow_game programs/slow_game.c)
framewatch_configure(slow_game)
target_compile_options(slow_game PRIVATE -O2 -g2)
target_link_options(slow_game PRIVATE -Wl,--build-id)
target_link_libraries(slow_game PRIVATE framewatch_static)

# Built here so that the compiler and the linter see it. The tests build their own.
add_library(routes OBJECT programs/ai/routes.c)
framewatch_configure(routes)

framewatch_tests(LINK fw_capture fw_proto dep::nng)
add_dependencies(integration_symbols_stripped_game slow_game)
target_compile_definitions(integration_symbols_stripped_game PRIVATE
  SLOW_GAME="$<TARGET_FILE:slow_game>")

framewatch_tests(FOLDER heavy LABEL heavy LINK integration_symbols_helpers)
