# The fault tests speak through the same link, to misbehave as no real client would.
framewatch_library(fw_plain_link FOLDER link PUBLIC fw_base fw_proto)

framewatch_program(framewatch-loadgen
  SOURCES main.c audit.c script.c swarm.c ../cli/console_client.c
  LINK fw_plain_link fw_command fw_capture fw_render dep::uv dep::jansson)
target_include_directories(framewatch-loadgen PRIVATE ../cli)
