# The same game, optimised, with and without frame pointers.
foreach(kind with_fp without_fp)
  add_library(planted_${kind} MODULE programs/planted_game.c)
  framewatch_configure(planted_${kind})
  target_compile_options(planted_${kind} PRIVATE -O2 -fno-sanitize=all)
endforeach()
target_compile_options(planted_with_fp PRIVATE -fno-omit-frame-pointer)
target_compile_options(planted_without_fp PRIVATE -fomit-frame-pointer)

framewatch_tests(LINK integration_client_helpers ${CMAKE_DL_LIBS})
add_dependencies(integration_sampling_helpers planted_with_fp planted_without_fp)
target_include_directories(integration_sampling_helpers PUBLIC programs)
target_compile_definitions(integration_sampling_helpers PUBLIC
  GAME_WITH_FP="$<TARGET_FILE:planted_with_fp>"
  GAME_WITHOUT_FP="$<TARGET_FILE:planted_without_fp>")

framewatch_tests(FOLDER heavy LABEL heavy TIMEOUT 600 LINK integration_sampling_helpers)
