-- framewatch for LuaJIT and LÖVE: frame-time telemetry that is cheap enough to leave on.
--
--     local fw = require("framewatch").instrument_love({ hud = true })
--
-- No call raises an error. Without the shared library every call does nothing.

-- The parts are found beside this file under whatever name it was required by, such as
-- "lib.framewatch".
local client = require(... .. ".client")
local love_hooks = require(... .. ".love_hooks")

local framewatch = {}

---Starts a session. It returns at once, with or without a daemon.
---@param options? framewatch.Options
---@return framewatch.Client
function framewatch.open(options)
    return client.open(options)
end

---Starts a session, and records every frame of this LÖVE game in it. Call it from main.lua.
---Later calls return the same client while that is open.
---@param options? framewatch.LoveOptions
---@return framewatch.Client
function framewatch.instrument_love(options)
    return love_hooks.instrument(options)
end

return framewatch
