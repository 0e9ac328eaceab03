-- framewatch for LuaJIT and LÖVE: frame-time telemetry that is cheap enough to leave on.
--
--     local fw = require("framewatch").instrument_love({ hud = true })
--
-- No call raises an error. Without the shared library every call does nothing.

local name, trusted = ...

---Minetest forbids `require`, and its mods share their globals and the methods of strings. So the
---parts are read from beside this file, and get globals of their own that no mod has changed.
---Those hold nothing that a mod may not have, since `getfenv` gives them to anyone. For the same
---reason the parts call `string.match(text)`, and never `text:match()`.
---@param host table the insecure environment, or the sandbox for a module that records nothing
---@return table client
---@return table love_hooks
local function load_in_minetest(host)
    local folder = host.string.match(host.debug.getinfo(1, "S").source, "^@(.*)%.lua$")
    local globals = {
        _G = { minetest = true },
        os = { getenv = host.os.getenv },
        string = { find = host.string.find, gmatch = host.string.gmatch, gsub = host.string.gsub,
            match = host.string.match },
        table = { concat = host.table.concat },
    }
    for _, global in host.ipairs({ "assert", "collectgarbage", "getmetatable", "ipairs", "newproxy",
        "pairs", "pcall", "rawget", "setmetatable", "tonumber", "tostring", "type" }) do
        globals[global] = host.rawget(host, global)
    end
    local parts = {}
    function globals.require(part)
        if part == "ffi" then
            return host.require(part)
        end
        if not parts[part] then
            local chunk = host.assert(host.loadfile(folder .. "/" .. part .. ".lua"))
            parts[part] = host.setfenv(chunk, globals)(part)
        end
        return parts[part]
    end
    local client, love_hooks = globals.require("client"), globals.require("love_hooks")
    globals.require, globals.newproxy = nil, nil
    return client, love_hooks
end

local client, love_hooks
if trusted and trusted.loadfile then
    -- loadfile("framewatch.lua")("framewatch", insecure_environment)
    client, love_hooks = load_in_minetest(trusted)
elseif rawget(_G, "minetest") then
    -- A trusted mod's own `require` is the caller, and knows the insecure environment as "_G".
    local caller = name and debug.getinfo(2, "fS")
    local is_required, host = pcall(caller and caller.what == "C" and caller.func, "_G")
    client, love_hooks = load_in_minetest(is_required and type(host) == "table" and host or _G)
else
    -- The parts are beside this file under whatever name it was required by: "lib.framewatch".
    client, love_hooks = require(name .. ".client"), require(name .. ".love_hooks")
end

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
