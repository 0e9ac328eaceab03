-- The init.lua of every mod in test_minetest.c. The mod's name says what it does.
local name = minetest.get_current_modname()
local ORIGIN = { x = 0, y = 0, z = 0 }
local mods = {}

-- What each mod has still to do. The server stops a few steps after the last is done.
local waiting = rawget(_G, "waiting") or {}
rawset(_G, "waiting", waiting)
if not rawget(_G, "stopping_mod") and name ~= "latecomer" then
    rawset(_G, "stopping_mod", name)
    local idle_steps = 0
    minetest.register_globalstep(function()
        idle_steps = next(waiting) and 0 or idle_steps + 1
        if idle_steps == 3 then
            minetest.request_shutdown()
        end
    end)
end

local function block_ms(ms)
    local end_us = minetest.get_us_time() + ms * 1050
    repeat until minetest.get_us_time() > end_us
end

-- A callback that takes 10 ms the first time.
local function slow_once()
    waiting[name] = true
    return function()
        if waiting[name] then
            block_ms(10)
            waiting[name] = nil
        end
    end
end

local function for_steps(count, step)
    local steps = 0
    waiting[name] = true
    minetest.register_globalstep(function()
        steps = steps + 1
        if steps == count then
            waiting[name] = nil
        end
        return step and steps <= count and step(steps)
    end)
end

local function when_map_is_ready(action)
    minetest.after(0, function()
        minetest.forceload_block(ORIGIN, true)
        minetest.emerge_area(ORIGIN, ORIGIN, function()
            minetest.after(0, action)
        end)
    end)
end

function mods.healthy()
    for_steps(70)
end

function mods.sleep()
    for_steps(30, function(step)
        block_ms(step % 10 == 0 and 200 or 0)
    end)
end

function mods.globalstep()
    local callback = slow_once()
    minetest.register_globalstep(callback)
    minetest.after(0, function()
        -- luacheck: read globals table.indexof
        assert(table.indexof(minetest.registered_globalsteps, callback) > 0)
    end)
end

function mods.late()
    local callback = slow_once()
    minetest.register_on_mods_loaded(function()
        minetest.register_globalstep(callback)
    end)
end

function mods.after()
    minetest.after(0.1, slow_once())
end

function mods.abm()
    minetest.register_abm({ nodenames = "air", interval = 0.1, chance = 1, action = slow_once() })
end

function mods.lbm()
    minetest.register_lbm({
        name = "lbm:air", nodenames = "air", run_at_every_load = true, action = slow_once(),
    })
end

function mods.generated()
    minetest.register_on_generated(slow_once())
end

function mods.entity()
    minetest.register_entity("entity:mob", { on_step = slow_once() })
    when_map_is_ready(function()
        minetest.add_entity(ORIGIN, "entity:mob")
    end)
end

-- The node is another mod's.
function mods.timer()
    local callback = slow_once()
    minetest.register_on_mods_loaded(function()
        minetest.override_item("default:stone", { on_timer = callback })
    end)
    when_map_is_ready(function()
        minetest.set_node(ORIGIN, { name = "default:stone" })
        minetest.get_node_timer(ORIGIN):start(0.1)
    end)
end

-- It sets off other mods' callbacks before it starts its timer, and catches the error of one.
function mods.caller()
    local callback, position = slow_once(), { x = 1, y = 0, z = 0 }
    when_map_is_ready(function()
        minetest.set_node(position, { name = "default:dirt" })
        minetest.node_dig(position, { name = "default:dirt" })
        minetest.after(0, function()
            minetest.set_node(position, { name = "default:furnace" })
            minetest.after(0, callback)
            assert(not pcall(minetest.registered_nodes["default:furnace"].on_timer))
        end)
    end)
end

function mods.chat()
    minetest.register_chatcommand("slow", { privs = {}, func = slow_once() })
    minetest.after(0, function()
        minetest.get_auth_handler().create_auth("visitor", "")
        minetest.run_callbacks(minetest.registered_on_chat_messages, 5, "visitor", "/slow")
    end)
end

function mods.crowd()
    for_steps(5)
end

mods[("long"):rep(16) .. "_a"] = mods.crowd
mods[("long"):rep(16) .. "_b"] = mods.crowd

-- It first runs when every other mod has a phase or shares one.
function mods.latecomer()
    waiting[name] = true
    minetest.after(0.3, function()
        block_ms(50)
        minetest.after(0.1, function()
            block_ms(50)
            waiting[name] = nil
        end)
    end)
end

function mods.broken_step()
    for_steps(9, function(step)
        assert(step < 5, "out of coins")
    end)
end

function mods.broken_entity()
    waiting[name] = true
    minetest.register_entity("broken_entity:mob", { on_step = function() error("no coins") end })
    when_map_is_ready(function()
        minetest.add_entity(ORIGIN, "broken_entity:mob")
    end)
end

-- The engine's own steps make garbage, so it runs rounds of its own, of nothing but itself.
function mods.no_garbage()
    minetest.register_entity("no_garbage:mob", { on_step = function() end })
    local function idle() end
    minetest.register_globalstep(idle)
    waiting[name] = true
    minetest.after(0, function()
        local globalsteps = minetest.registered_globalsteps
        local mob = minetest.registered_entities["no_garbage:mob"]
        minetest.registered_globalsteps = { idle, idle }
        jit.off()
        collectgarbage("stop")
        local before
        for step = 1, 200 do
            before = step == 100 and collectgarbage("count") or before
            minetest.run_callbacks(minetest.registered_globalsteps, 0, 0.05)
            mob:on_step(0.05)
        end
        assert(collectgarbage("count") == before, "the steps made garbage")
        collectgarbage("restart")
        minetest.registered_globalsteps, waiting[name] = globalsteps, nil
    end)
end

-- It loads first, and looks at all that an untrusted mod is shown.
function mods.onlooker()
    local type, pairs, select, rawget, getinfo, getfenv = type, pairs, select, rawget,
        debug.getinfo, getfenv
    local seen = {}
    -- What Minetest itself gives every mod is not the test's concern.
    for _, library in pairs({ math, string, table }) do
        for _, member in pairs(library) do
            seen[member] = true
        end
    end
    local function look(value)
        if type(value) == "cdata" then
            seen.leak = "a C object"
        elseif type(value) == "function" and not seen[value] then
            seen[value] = true
            look(getfenv(value))
        elseif type(value) == "table" and not seen[value] then
            seen[value] = true
            for _, key in pairs({ "cdef", "popen", "newproxy", "why_disabled", "handle" }) do
                seen.leak = seen.leak or rawget(value, key) and "a table with " .. key
            end
            look(getmetatable(value))
            for _, member in pairs(value) do
                look(member)
            end
        end
    end
    local function look_at_call(...)
        for i = 1, select("#", ...) do
            look((select(i, ...)))
        end
        local level = 3
        while getinfo(level, "f") do
            look(getinfo(level, "f").func)
            level = level + 1
        end
    end
    for library, names in pairs({
        [_G] = { "assert", "pcall", "ipairs", "setmetatable", "tonumber", "tostring", "type" },
        [string] = { "find", "format", "gmatch", "gsub", "match" },
    }) do
        for _, key in ipairs(names) do
            local original = library[key]
            library[key] = function(...)
                look_at_call(...)
                return original(...)
            end
        end
    end
    for_steps(5, function(step)
        if step == 2 then
            debug.sethook(function() look_at_call() end, "c")
        elseif step == 4 then
            debug.sethook()
            seen[_G], seen[minetest] = nil, nil
            look(_G)
            assert(not seen.leak, seen.leak)
        end
    end)
end

-- These use the module by themselves, from a copy in their own folder.
local path = minetest.get_modpath(name)
local trusted = minetest.request_insecure_environment()

local function record_steps(framewatch)
    local fw = framewatch.open({ app = name })
    assert(not fw:why_disabled(), fw:why_disabled())
    for_steps(6, function()
        fw:frame()
    end)
    minetest.register_on_shutdown(function()
        fw:close()
    end)
end

function mods.by_loadfile()
    record_steps(trusted.loadfile(path .. "/framewatch.lua")("framewatch", trusted))
end

function mods.by_require()
    trusted.package.path = path .. "/?.lua"
    record_steps(trusted.require("framewatch"))
end

function mods.by_dofile()
    local fw = dofile(path .. "/framewatch.lua").open()
    assert(fw:why_disabled():find("FFI"))
    fw:frame()
end

local run = mods[name] or mods[name:match("^%a+")]
run()
