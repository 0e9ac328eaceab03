-- Tells which Minetest mod a function belongs to, by the file that defines it. A definition's
-- `mod_origin` would blame a node's own mod for a callback that another mod has overridden.

local BUILTIN = "*builtin*"

---@param path string
---@return string
local function without_last_slash(path)
    return (path:gsub("[/\\]+$", ""))
end

---@type table<string, string>
local mod_in_folder = { [without_last_slash(minetest.get_builtin_path())] = BUILTIN }
for _, name in ipairs(minetest.get_modnames()) do
    mod_in_folder[without_last_slash(minetest.get_modpath(name))] = name
end

---@type table<function, string|false>
local known = setmetatable({}, { __mode = "k" })

---@class framewatch.ModOwners
local owners = { BUILTIN = BUILTIN }

---@param callback any
---@return string|nil name nil for what is not a function from a mod's file
function owners.of(callback)
    if type(callback) ~= "function" then
        return nil
    end
    if known[callback] == nil then
        local path = debug.getinfo(callback, "S").source:match("^@(.*)")
        while path and not mod_in_folder[path] do
            path = path:match("^(.*)[/\\]")
        end
        known[callback] = path and mod_in_folder[path] or false
    end
    return known[callback] or nil
end

return owners
