framewatch_library(fw_capture FOLDER . formats write
                   PUBLIC fw_model PRIVATE fw_os fw_diagnosis fw_codec dep::jansson m)

# Each file formats/NAME.c defines NAME_FORMAT, and format_list.h lists them all.
file(GLOB formats CONFIGURE_DEPENDS formats/*.c)
list(TRANSFORM formats REPLACE "^.*/([^/]*)[.]c$" "ROW(\\1_FORMAT)")
list(TRANSFORM formats TOUPPER)
list(JOIN formats " " rows)
file(GENERATE OUTPUT format_list.h CONTENT "#define EACH_CAPTURE_FORMAT(ROW) ${rows}\n")
target_include_directories(fw_capture PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
