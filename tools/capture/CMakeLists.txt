framewatch_library(fw_capture FOLDER . formats write
                   PUBLIC fw_model PRIVATE fw_os fw_stacks fw_codec dep::jansson m)
framewatch_list_files(fw_capture format_list.h EACH_CAPTURE_FORMAT formats/*.c _FORMAT)
