-- traced.lua LIBRARY SECONDS: compiled traces, coroutines and errors, under LuaJIT's own profiler.
local ffi = require("ffi")
local profile = require("jit.profile")

ffi.cdef([[
void *fw_open_sized(const void *options, size_t size);
void fw_frame(void *fw);
void fw_close(void *fw);
]])
local C = ffi.load(arg[1])
local fw = C.fw_open_sized(nil, 0)

local profiled = 0
profile.start("i1", function() profiled = profiled + 1 end)

local sums = coroutine.wrap(function()
    while true do
        local sum = 0
        for i = 1, 100000 do
            sum = sum + i % 7
        end
        coroutine.yield(sum)
    end
end)

local frame, deadline = 0, os.time() + tonumber(arg[2])
while os.time() <= deadline do
    C.fw_frame(fw)
    frame = frame + 1
    local frame_end = os.clock() + (frame % 4 == 0 and 0.04 or 0.001)
    while os.clock() < frame_end do
        assert(sums() == 300000 and not pcall(error, {}))
    end
end
profile.stop()
C.fw_close(fw)
assert(profiled > 0)
