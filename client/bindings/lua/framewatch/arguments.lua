-- Checks what a game passes, because the FFI would raise an error for a wrong type and turn a
-- negative number into a huge one.

local tonumber, type = tonumber, type

local UINT32_END, INT64_END = 2 ^ 32, 2 ^ 63
local REGISTER = { phase = "fw_phase", track = "fw_track", counter = "fw_counter" }

---Keeps the first misuse until `stats` has told of it, so that one in every frame costs nothing.
---@param session framewatch.Session
---@param what string
---@param wanted string
---@param value any
---@return nil
local function refuse(session, what, wanted, value)
    if not session.misuse or session.error_before_misuse then
        local given = type(value) == "number" and tostring(value) or type(value)
        session.misuse = what .. " must be " .. wanted .. ", not " .. given .. "; it was ignored"
        session.error_before_misuse = nil
    end
    return nil
end

---@param session framewatch.Session
---@param what string
---@param value any
---@param limit? number
---@return number|nil
local function amount(session, what, value, limit)
    local number = tonumber(value)
    if number and number >= 0 and number < (limit or INT64_END) then
        return number
    end
    return refuse(session, what, "a number from 0 up that fits its C type", value)
end

---@param session framewatch.Session
---@param what string
---@param value any
---@return string|nil
local function text(session, what, value)
    if type(value) == "string" then
        return value
    elseif type(value) == "number" then
        return tostring(value)
    end
    return refuse(session, what, "a string", value)
end

---@param session framewatch.Session
---@param kind "phase"|"track"|"counter"
---@param name any
---@return integer id 0, which the library ignores, if there is none
local function id_of(session, kind, name)
    if type(name) ~= "string" then
        if type(name) == "number" and name >= 0 and name < UINT32_END then
            return name
        end
        return refuse(session, kind, "a name or an id", name) or 0
    end
    local id = session.ids[kind][name]
    if not id then
        id = session.C[REGISTER[kind]](session.handle, name)
        -- Refused names are not kept, since a game may make them without end.
        session.ids[kind][name] = id ~= 0 and id or nil
    end
    return id
end

return {
    amount = amount, id_of = id_of, refuse = refuse, text = text,
    UINT32_END = UINT32_END, INT64_END = INT64_END,
}
