# shellcheck shell=bash
# The runtimes that the Lua and C# bindings are tested on, and OpenGL in software for LÖVE.
install_missing luajit love xvfb libgl1 libgl1-mesa-dri mono-mcs mono-runtime minetest-server
