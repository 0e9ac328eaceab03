framewatch_library(fw_remote PUBLIC fw_command fw_render fw_proto dep::jansson)
