framewatch_library(fw_capture FOLDER . formats write
                   PUBLIC fw_model PRIVATE fw_os fw_diagnosis fw_codec dep::jansson m)
