framewatch_library(fw_proto PRIVATE dep::msgpack)
set_target_properties(fw_proto PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
# The client compiles its own half, so a build of the client alone does not need this.
set_target_properties(fw_proto PROPERTIES EXCLUDE_FROM_ALL ON)
