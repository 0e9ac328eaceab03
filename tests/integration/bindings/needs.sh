# shellcheck shell=bash
# The runtimes that the Lua and C# bindings are tested on, and OpenGL in software for LÖVE.
install_missing luajit love xvfb libgl1 libgl1-mesa-dri mono-mcs mono-runtime

# This package starts a server that listens on every interface, and no test wants that one.
if ! is_installed minetest-server; then
    install_missing minetest-server
    if [[ -d /run/systemd/system ]] && is_installed minetest-server; then
        stop_service=(systemctl disable --now minetest-server)
        ((EUID == 0)) || stop_service=(sudo "${stop_service[@]}")
        "${stop_service[@]}"
    fi
fi
