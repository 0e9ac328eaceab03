framewatch_library(fw_remote PUBLIC fw_os fw_command fw_render fw_proto dep::jansson)
