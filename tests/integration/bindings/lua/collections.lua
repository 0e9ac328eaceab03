-- The frames in which LuaJIT collected, by another means than the module's: a weak table is
-- cleared once in each cycle.
local weak = setmetatable({}, { __mode = "v" })
local collections = {}
local frames = {}

local function arm()
    weak[1] = {}
end

-- Begins at the start of a cycle.
function collections.start()
    collectgarbage()
    arm()
end

function collections.check(frame)
    if not weak[1] then
        frames[#frames + 1] = frame
        arm()
    end
end

-- Whether to make garbage. A scene stops for good soon after a cycle, so that none is cut short.
function collections.keep_going(frame, last_start)
    local latest = frames[#frames] or 0
    return latest < last_start or frame <= latest + 8
end

function collections.json()
    return ('{"heap_bytes": %d, "collections": [%s]}'):format(collectgarbage("count") * 1024,
        table.concat(frames, ","))
end

return collections
