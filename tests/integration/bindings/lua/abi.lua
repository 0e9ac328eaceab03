-- Prints the module's view of the ABI as C that compiles only if framewatch.h agrees.
local ffi = require("ffi")
local native = require("framewatch.native")
assert(native.load())

local function check(format, ...)
    print(('_Static_assert(%s, "");'):format(format:format(...)))
end

for body, struct in native.DECLARATIONS:gmatch("typedef struct (%b{}) ([%w_]+);") do
    check("sizeof(%s) == %d", struct, ffi.sizeof(struct))
    for field_type, field, length in body:gmatch("%s+([^;]-)([%w_]+)(%[?%d*%]?);") do
        check("offsetof(%s, %s) == %d", struct, field, ffi.offsetof(struct, field))
        if field ~= "log" then
            check("__builtin_types_compatible_p(__typeof__(((%s *)0)->%s), %s%s)", struct, field,
                field_type, length)
        end
    end
end

local function check_enum(enum, prefix, values)
    local cases = {}
    for name, value in pairs(values) do
        check("%s%s == %d", prefix, name:upper(), value)
        cases[#cases + 1] = ("case %d:;"):format(value)
    end
    print(("void all_%s(%s value) { switch (value) { %s } }"):format(enum, enum,
        table.concat(cases)))
end
local states = {}
for value, name in pairs(native.HUD_STATES) do
    states[name] = value
end
check_enum("fw_role", "FW_ROLE_", native.ROLES)
check_enum("fw_hud_state", "FW_HUD_", states)
check("FW_HUD_TEXT_BYTES == %d", native.HUD_TEXT_BYTES)

-- Only the functions that the client calls count as bound.
local client = ""
for _, part in ipairs({ "arguments", "client", "memory", "session", "stacks" }) do
    local path = package.searchpath("framewatch." .. part, package.path)
    client = client .. assert(io.open(path)):read("*a")
end
for prototype, name in native.DECLARATIONS:gmatch("\n([%w_ *]-(fw_[%w_]+)%b();)") do
    if client:find(name .. '[("]') then
        print((prototype:gsub("^void fw_hud_text", "size_t fw_hud_text")))
    end
end
