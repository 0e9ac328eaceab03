-- A server's loop with a fault: --garbage makes new tables for every player in each tick.
-- From client/bindings/lua:  luajit examples/server.lua [--garbage]

local ffi = require("ffi")
ffi.cdef("int usleep(unsigned microseconds);")

local TICK_HZ, TICKS, PLAYERS, WORLD_SIDE = 60, 180, 45000, 800
local garbage = arg[1] == "--garbage"

local fw = require("framewatch").open({ target_fps = TICK_HZ })
if fw:why_disabled() then
    print(fw:why_disabled())
end

-- Live data, which every collection has to mark.
local world, positions = {}, {}
for y = 1, WORLD_SIDE do
    world[y] = {}
    for x = 1, WORLD_SIDE do
        world[y][x] = { height = (x + y) % 7 }
    end
end
for i = 1, PLAYERS do
    positions[i] = { x = 0, y = 0 }
end
collectgarbage()

fw:frame()
local start_ns = fw:now_ns()
for tick = 1, TICKS do
    local due_ns = start_ns + tick * 1e9 / TICK_HZ
    fw:begin_phase("update")
    for i = 1, PLAYERS do
        local position = not garbage and positions[i] or {}
        position.x, position.y = i + tick, world[1][1].height
        positions[i] = position
    end
    fw:end_phase("update")
    fw:busy_end()
    ffi.C.usleep(math.max(0, due_ns - fw:now_ns()) / 1000)
    fw:frame()
end

fw:flush()
print(fw:hud_text())
print(fw:stats().last_error or "session " .. fw:stats().session_id)
fw:close()
