# The fault tests speak through the same link, to misbehave as no real client would.
framewatch_library(fw_plain_link FOLDER link PUBLIC fw_os fw_proto)

framewatch_library(fw_swarm FOLDER swarm PUBLIC fw_plain_link fw_remote fw_capture)

framewatch_program(framewatch-loadgen LINK fw_swarm)
