# What a whole installation has beside the programs: manuals, completions, and the Debian package.

add_subdirectory(manual)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" TYPE DOC)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" TYPE DOC)

# bash and fish load a program's completion by its name. zsh reads the names from the file.
foreach(program framewatch framewatchd framewatch-demo)
  install(FILES completion/framewatch.bash RENAME ${program}
    DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
  install(FILES completion/framewatch.fish RENAME ${program}.fish
    DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
endforeach()
install(FILES completion/framewatch.zsh RENAME _framewatch
  DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT FRAMEWATCH_IS_SUBPROJECT)
  include(debian/Package.cmake)
endif()
