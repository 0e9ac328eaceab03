-- Gives the client samples of the Lua stack, from LuaJIT's profiler.
--
-- A timer marks a sample as due, and LuaJIT calls back at the next Lua instruction. So the time of
-- a C function is seen when it returns, in the Lua function that called it. Time that the thread
-- spends blocked is never seen, and so is blamed on no Lua function.

local prefix = string.match(..., "^(.*)stacks$")
local stack_timer = require(prefix .. "stack_timer")

local find, pcall, sub = string.find, pcall, string.sub

-- As fw_script_stack takes it. A C function's place is its address, which counts as no file.
local FORMAT, DEPTH = "pf\tl\n", 32
local CALLED_BY_VM = { G = "(garbage collector)\n", J = "(JIT compiler)\n" }

local stacks = {}

-- LuaJIT has one profiler, and so one session has it.
---@type framewatch.Session|nil
local owner

---Minetest runs its Lua state on several threads, and mostly not at all. A sample would be taken
---in whichever mod ran next.
---@param session framewatch.Session
---@return boolean
function stacks.are_wanted(session)
    return session.C.fw_stacks_on(session.handle) and not rawget(_G, "minetest")
end

---@param session framewatch.Session
---@param reason string
local function explain(session, reason)
    session.misuse, session.error_before_misuse = "No Lua stacks: " .. reason .. ".", nil
    session.C.fw_tag(session.handle, "client_advice", session.misuse)
end

---Time in C may have been that of a C function which has now called back, as a physics step calls
---for each contact. It is then no fault of the callback's, and either way its callers hold it.
---@param stack string
---@return string
local function without_callback(stack)
    local first_end = find(stack, "\n", 1, true) or #stack
    local is_called_by_c = first_end == #stack or find(stack, "^[^\t]*\t@0x", first_end + 1)
    return is_called_by_c and sub(stack, first_end + 1) or stack
end

---@param session framewatch.Session
function stacks.stop(session)
    if owner == session then
        owner = nil
        session.stop_stacks()
    end
end

---@param session framewatch.Session
---@param profile table jit.profile
---@return string|nil reason why it did not start
local function start_profiler(session, profile)
    local dumpstack, start, stop = profile.dumpstack, profile.start, profile.stop
    local timer
    local function add_sample(thread, samples, vm_state)
        -- Lua keeps one copy of each string, so only a stack that is new makes garbage.
        local stack = dumpstack(thread, FORMAT, DEPTH)
        if vm_state == "C" then
            stack = without_callback(stack)
        elseif CALLED_BY_VM[vm_state] then
            stack = CALLED_BY_VM[vm_state] .. stack
        end
        session.C.fw_script_stack(session.handle, stack, timer.ns_of(samples), samples)
    end
    -- LuaJIT ends the process at an error in its callback.
    timer = stack_timer.start({ start = start, stop = stop }, function(thread, samples, vm_state)
        pcall(add_sample, thread, samples, vm_state)
    end)
    if type(timer) == "string" then
        return timer
    end
    local function give_way(...)
        if owner == session then
            stacks.stop(session)
            explain(session, "the game has started jit.profile itself")
        end
        return start(...)
    end
    owner, profile.start = session, give_way
    function session.stop_stacks()
        profile.start = profile.start == give_way and start or profile.start
        timer.stop()
    end
end

---@param session framewatch.Session
function stacks.start(session)
    session.awaits_stacks = false
    local has_profiler, profile = pcall(require, "jit.profile")
    if not has_profiler then
        return explain(session, "they need LuaJIT 2.1, as in LÖVE 11.4")
    elseif owner then
        return explain(session, "another client has LuaJIT's profiler")
    end
    local has_run, reason = pcall(start_profiler, session, profile)
    if reason then
        explain(session, has_run and reason or "the system's timers cannot be reached")
    end
end

return stacks
