framewatch_library(fw_capture PUBLIC fw_model PRIVATE fw_analysis fw_codec dep::jansson m)
