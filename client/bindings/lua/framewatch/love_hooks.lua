-- Records a LÖVE game's frames. It hooks the functions that every main loop calls, and not love.run
-- itself, which a game may replace, and which is already running in love.load.
--
-- 1. The first frame opens at once, as loading. It ends when the main loop first pumps or presents.
--    A splash screen that love.load draws is not the main loop, and the call stack tells which.
-- 2. From then on a frame runs from one present to the next, or with no window from one pump to the
--    next. Its busy time is what it did not spend in present or sleep.
-- 3. If the first few frames have no phase but those two waits, the user is told how to mark some.

local prefix = string.match(..., "^(.*)love_hooks$")
local client = require(prefix .. "client")
local love_callbacks = require(prefix .. "love_callbacks")
local love_hud = require(prefix .. "love_hud")

---@class framewatch.LoveOptions: framewatch.Options
---@field hud? boolean draws the HUD from the start; `hud_show` changes that
---@field pause_unfocused? boolean pauses without the focus; by default only on phones

local NS_PER_S = 1e9
-- Asking whether vsync is on may be a round trip to the display server.
local VSYNC_CHECK_FRAMES = 60
-- Ten seconds of a splash screen at 60 FPS. A love.load that goes on longer holds the game's loop.
local MOST_SPLASH_FRAMES = 600
-- A loop with a fixed step may have nothing to update in its first frames.
local FRAMES_BEFORE_ADVICE = 5
local NO_PHASES_ADVICE = "love.run never calls love.update or love.draw. "
    .. 'Mark its parts with fw:begin_phase("update") and fw:end_phase("update").'

---@param module table|nil
---@param name string
---@param before fun(...)
local function hook_before(module, name, before)
    local original = module and rawget(module, name)
    if original then
        module[name] = function(...)
            before(...)
            return original(...)
        end
    end
end

---@param fw framewatch.Client
---@param options framewatch.LoveOptions
---@return fun(reason: string, applies: boolean) set_away
local function watch_background(fw, options)
    local reasons = { hidden = false, unfocused = false, inactive = false }
    local paused = false
    local function set_away(reason, applies)
        reasons[reason] = applies
        if paused ~= (reasons.hidden or reasons.unfocused or reasons.inactive) then
            paused = not paused
            if paused then
                fw:pause()
            else
                fw:resume()
            end
        end
    end
    local system = love.system and love.system.getOS()
    local pause_unfocused = options.pause_unfocused
    if pause_unfocused == nil then
        pause_unfocused = system == "Android" or system == "iOS"
    end
    hook_before(love.handlers, "visible", function(visible)
        set_away("hidden", not visible)
    end)
    hook_before(love.handlers, "focus", function(focused)
        set_away("unfocused", not focused and not not pause_unfocused)
        -- A window that comes back maximised gets the focus, but no "visible" event.
        if focused then
            set_away("hidden", false)
        end
    end)
    return set_away
end

---@return boolean
local function is_called_from_load()
    local level, caller = 2, debug.getinfo(2, "fS")
    while caller do
        if caller.func == love.load or caller.what == "main" and caller.source == "@main.lua" then
            return true
        end
        level = level + 1
        caller = debug.getinfo(level, "fS")
    end
    return false
end

---@return boolean
local function has_own_loop()
    return type(love.run) ~= "function" or debug.getinfo(love.run, "S").source:sub(1, 1) == "@"
end

---Advises a game that has no phases of its work, and takes that back if it gets one after all.
---@param fw framewatch.Client
---@return fun() check for the end of each frame
local function watch_for_phases(fw)
    local ids, frames, has_phases = client.phase_ids(fw), 0, false
    return function()
        if has_phases then
            return
        end
        for name in pairs(ids) do
            has_phases = has_phases or name ~= "present" and name ~= "sleep"
        end
        frames = frames + 1
        if frames == FRAMES_BEFORE_ADVICE and not has_phases then
            client.advise(fw, NO_PHASES_ADVICE)
        elseif frames > FRAMES_BEFORE_ADVICE and has_phases then
            client.advise(fw, nil)
        end
    end
end

---@param fw framewatch.Client
---@param options framewatch.LoveOptions
local function watch_loop(fw, options)
    local graphics, timer = love.graphics, love.timer
    local check_callbacks, end_phases = love_callbacks.watch(fw)
    local check_phases = watch_for_phases(fw)
    local set_away = watch_background(fw, options)
    local now_s = timer and timer.getTime
    local loading, presented, splash_frames = true, false, 0
    -- The frame's start, moved on by each wait, so that the time since then is work.
    local work_start_s = now_s and now_s()

    local function next_frame()
        if now_s then
            local time_s = now_s()
            fw:busy(math.max(0, time_s - work_start_s) * NS_PER_S)
            work_start_s = time_s
        end
        if loading then
            loading = false
            client.end_startup(fw)
            -- LÖVE's own loop calls both if the game has them, so a time of 0 is true there.
            if not has_own_loop() then
                fw:phase("update")
                fw:phase("draw")
            end
        end
        fw:frame()
        check_phases()
    end

    ---@return boolean
    local function is_still_loading()
        return loading and splash_frames < MOST_SPLASH_FRAMES and is_called_from_load()
    end

    client.begin_startup(fw)

    ---@param wait function
    local function apart_from_work(wait, ...)
        local start_s = now_s and now_s()
        wait(...)
        work_start_s = now_s and work_start_s + now_s() - start_s
    end

    -- No frame opens here once one has been presented: a loop may pump many times in a frame.
    hook_before(love.event or timer, love.event and "pump" or "step", function()
        if fw:why_disabled() or is_still_loading() then
            splash_frames = splash_frames + (graphics and 0 or 1)
            return
        end
        end_phases()
        check_callbacks()
        local active = graphics ~= nil and graphics.isActive()
        set_away("inactive", presented and not active)
        if loading or not (presented or active) then
            next_frame()
        end
    end)

    if timer then
        -- This comes between the events, which may replace love.update, and its call.
        hook_before(timer, "step", check_callbacks)
        local sleep, sleep_phase = timer.sleep, fw:phase("sleep")
        timer.sleep = function(seconds)
            if type(seconds) ~= "number" then
                return sleep(seconds)
            end
            fw:begin_phase(sleep_phase)
            apart_from_work(sleep, seconds)
            fw:end_phase(sleep_phase)
        end
    end

    if not graphics then
        return
    end
    local present, present_phase = graphics.present, fw:phase("present")
    local draw_calls, stats = fw:counter("draw_calls"), {}
    local draw_hud, phase_ids = love_hud.new(fw), client.phase_ids(fw)
    local vsync, frames_to_vsync_check = false, 0

    -- Under vsync the HUD only shortens the wait, so taking it out would understate the frame.
    local function show_hud()
        if frames_to_vsync_check == 0 then
            vsync = love.window.getVSync ~= nil and love.window.getVSync() ~= 0
            frames_to_vsync_check = VSYNC_CHECK_FRAMES
        end
        frames_to_vsync_check = frames_to_vsync_check - 1
        if vsync then
            draw_hud()
        else
            fw:hud_begin()
            draw_hud()
            fw:hud_end()
        end
    end

    graphics.present = function(...)
        -- With a canvas active LÖVE raises an error, which is the game's to see.
        if fw:why_disabled() or not graphics.isActive() or graphics.getCanvas() then
            return present(...)
        end
        -- What LÖVE has batched is the game's drawing, and neither the HUD's nor a wait.
        local draw_phase = phase_ids.draw or 0
        fw:begin_phase(draw_phase)
        graphics.flushBatch()
        fw:end_phase(draw_phase)
        fw:set(draw_calls, graphics.getStats(stats).drawcalls)
        fw:begin_phase(present_phase)
        if fw:hud_shown() then
            apart_from_work(show_hud)
        end
        apart_from_work(present, ...)
        fw:end_phase(present_phase)
        if is_still_loading() then
            splash_frames = splash_frames + 1
        else
            presented = true
            next_frame()
        end
        check_callbacks()
    end
end

---@return string|nil
local function game_name()
    local identity = love.filesystem and love.filesystem.getIdentity()
    return identity ~= "" and identity or nil
end

---@type framewatch.Client|nil
local instrumented

local love_hooks = {}

---@param options? framewatch.LoveOptions
---@return framewatch.Client
function love_hooks.instrument(options)
    if instrumented and not instrumented:why_disabled() then
        return instrumented
    elseif type(love) ~= "table" or not love.getVersion or love.getVersion() < 11 then
        return client.disabled("instrument_love needs LÖVE 11 or later; elsewhere, use open")
    elseif not love.handlers and not love.timer then
        return client.disabled("call instrument_love from main.lua, once LÖVE has its modules")
    end
    instrumented = client.open(options, game_name())
    if not instrumented:why_disabled() then
        options = options or {}
        instrumented:hud_show(options.hud)
        watch_loop(instrumented, options)
    end
    return instrumented
end

return love_hooks
