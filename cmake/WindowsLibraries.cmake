# The names and exports of the client's two libraries on Windows.

# The DLL's exports are listed, from the header. Both libraries share their objects, so dllexport
# would make a game that links the static one export them too.
set(header "${PROJECT_SOURCE_DIR}/client/include/framewatch.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(STRINGS "${header}" names REGEX "^FW_API ")
list(TRANSFORM names REPLACE "^[^(]*[ *](fw_[a-z0-9_]+)\\(.*" "\\1")
list(JOIN names "\n" names)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/framewatch.def.new" "EXPORTS\n${names}\n")
configure_file("${CMAKE_CURRENT_BINARY_DIR}/framewatch.def.new" framewatch.def COPYONLY)
target_sources(framewatch_shared PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/framewatch.def")

# framewatch.dll with every compiler, which is the name that C# and LuaJIT look for.
set_target_properties(framewatch_shared PROPERTIES PREFIX "" WINDOWS_EXPORT_ALL_SYMBOLS OFF)
if(MINGW)
  target_link_options(framewatch_shared PRIVATE $<$<C_COMPILER_ID:GNU>:-static-libgcc>)
else()
  # framewatch.lib is the DLL's import library.
  set_target_properties(framewatch_static PROPERTIES OUTPUT_NAME framewatch_static)
endif()
