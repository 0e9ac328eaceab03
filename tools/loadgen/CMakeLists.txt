# The fault tests speak through the same link, to misbehave as no real client would.
framewatch_library(fw_plain_link FOLDER link PUBLIC fw_base fw_proto)

framewatch_library(fw_swarm FOLDER swarm
  PUBLIC fw_plain_link fw_command fw_capture fw_render dep::jansson PRIVATE dep::uv)
target_sources(fw_swarm PRIVATE ../cli/console_client.c ../cli/import_batches.c)
target_include_directories(fw_swarm PUBLIC ../cli)

framewatch_program(framewatch-loadgen LINK fw_swarm)
