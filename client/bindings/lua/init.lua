-- This folder is also a Minetest mod, which records each server step with a phase for each mod.
-- This file opens the client, and is the only one of the mod's that sees the insecure environment.
--
-- Any earlier mod may have replaced a global, a string's method or a function of `minetest`. So
-- nothing trusted is passed to one, and none chooses a path, the library or the daemon's address.

local trusted = minetest.request_insecure_environment()

-- Long enough for the client to have tried the daemon and said why it failed.
local FIRST_REPORT_S = 3

---@param level "action"|"warning"|"error"
---@param message string
local function log(level, message)
    minetest.log(level, "[framewatch] " .. message:gsub("%s*\n%s*", " "))
end

if not trusted then
    return log("error", "Not recording: add framewatch to secure.trusted_mods in minetest.conf")
elseif minetest.is_singleplayer() then
    return log("warning", "Not recording: in single player, a paused game would look like a hang")
end

local pcall, type = trusted.pcall, trusted.type
local gethook, sethook = trusted.debug.gethook, trusted.debug.sethook

---Another mod's debug hook would be handed each function of the FFI that `action` calls.
---@param action fun(): any
---@return boolean succeeded
---@return any result or the error
local function call_unhooked(action)
    local hook, mask, count = gethook()
    local is_hooked = type(hook) == "function"
    if is_hooked then
        sethook()
    end
    local succeeded, result = pcall(action)
    if is_hooked then
        sethook(hook, mask, count)
    end
    return succeeded, result
end

local step_s = tonumber(minetest.settings:get("dedicated_server_step")) or 0
local app, build = minetest.settings:get("framewatch.app"), minetest.get_version().string
local options = {
    app = type(app) == "string" and app or "minetest",
    build = type(build) == "string" and build or nil,
    target_fps = type(step_s) == "number" and step_s > 0 and 1 / step_s or nil,
}

local fw, new_phases, new_owners, watch_callbacks
local is_loaded, why_not = call_unhooked(function()
    local source = trusted.debug.getinfo(1, "S").source
    local folder = trusted.string.match(source, "^@(.*)init%.lua$")
    local function read(file)
        return trusted.assert(trusted.loadfile(folder .. file))
    end
    new_phases, new_owners = read("minetest/phases.lua"), read("minetest/owners.lua")
    watch_callbacks = read("minetest/callbacks.lua")
    fw = read("framewatch.lua")("framewatch", trusted).open(options)
    return fw:why_disabled()
end)
if not is_loaded or why_not then
    return log("error", "Not recording: " .. why_not:gsub(" put it beside the game,", ""))
end

local function report()
    local _, stats = call_unhooked(function()
        return fw:stats()
    end)
    if stats.last_error then
        log("warning", stats.last_error)
    elseif stats.connected then
        log("action", "Recording as session " .. stats.session_id)
    end
end

minetest.after(FIRST_REPORT_S, report)
watch_callbacks(new_phases(fw), new_owners(), function()
    call_unhooked(function()
        fw:close()
    end)
end)
