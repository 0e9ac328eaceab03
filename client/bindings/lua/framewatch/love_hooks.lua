-- Records a LÖVE game's frames. It hooks the functions that every main loop calls, and not love.run
-- itself, which a game may replace, and which is already running in love.load.

local prefix = (...):match("^(.*)love_hooks$")
local client = require(prefix .. "client")
local love_hud = require(prefix .. "love_hud")

---@class framewatch.LoveOptions: framewatch.Options
---@field hud? boolean draws the HUD from the start; `hud_show` changes that
---@field pause_unfocused? boolean pauses without the focus; by default only on phones

local NS_PER_S = 1e9
-- Asking whether vsync is on may be a round trip to the display server.
local VSYNC_CHECK_FRAMES = 60

---Keeps love[name] wrapped, whatever the game puts there. A metatable on `love` could not: a
---library that saves the old callback and calls it from the new one would call itself.
---@param name string
---@param wrap fun(callback: function): function
---@return fun() check wraps the callback if it has been replaced
local function keep_wrapped(name, wrap)
    local wrappers = setmetatable({}, { __mode = "kv" })
    local current
    return function()
        local callback = love[name]
        if callback ~= current and type(callback) == "function" then
            current = wrappers[callback] or wrap(callback)
            wrappers[callback], wrappers[current] = current, current
            love[name] = current
        end
    end
end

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

---A phase that stays balanced when wrappers nest, and when the game catches an error from within.
---@param fw framewatch.Client
---@param name string
---@param after fun() runs when the callback returns
---@return fun() check_wrapped
---@return fun() end_if_open
local function time_callback(fw, name, after)
    local phase, open = fw:phase(name), false
    local function finish(...)
        if open then
            open = false
            fw:end_phase(phase)
            after()
        end
        return ...
    end
    local check_wrapped = keep_wrapped(name, function(callback)
        return function(...)
            if open then
                return callback(...)
            end
            open = true
            fw:begin_phase(phase)
            return finish(callback(...))
        end
    end)
    return check_wrapped, finish
end

---Times love.update and love.draw, and ends the session before the error screen.
---@param fw framewatch.Client
---@return fun() check_callbacks
---@return fun() end_phases
local function watch_callbacks(fw)
    local function close_first(handler)
        return function(message, ...)
            fw:marker(type(message) == "string" and "error: " .. message or "error")
            fw:close()
            return handler(message, ...)
        end
    end
    local check_errorhandler = keep_wrapped("errorhandler", close_first)
    local check_errhand = keep_wrapped("errhand", close_first)
    local check_update, check_draw, end_update, end_draw
    local function check_callbacks()
        check_update()
        check_draw()
        check_errorhandler()
        check_errhand()
    end
    check_update, end_update = time_callback(fw, "update", check_callbacks)
    check_draw, end_draw = time_callback(fw, "draw", check_callbacks)
    check_callbacks()
    return check_callbacks, function()
        end_draw()
        end_update()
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

---A frame runs from one present to the next, or without a window from one pump to the next.
---@param fw framewatch.Client
---@param options framewatch.LoveOptions
local function watch_loop(fw, options)
    local graphics, timer = love.graphics, love.timer
    local check_callbacks, end_phases = watch_callbacks(fw)
    local set_away = watch_background(fw, options)
    local now_s = timer and timer.getTime
    local started, presented = false, false
    -- The frame's start, moved on by each wait, so that the time since then is work.
    local work_start_s = 0

    local function next_frame()
        if now_s then
            local time_s = now_s()
            if started then
                fw:busy(math.max(0, time_s - work_start_s) * NS_PER_S)
            end
            work_start_s = time_s
        end
        started = true
        fw:frame()
    end

    ---@param wait function
    local function apart_from_work(wait, ...)
        local start_s = now_s and now_s()
        wait(...)
        work_start_s = now_s and work_start_s + now_s() - start_s
    end

    -- No frame opens here once one has been presented: a loop may pump many times in a frame.
    hook_before(love.event or timer, love.event and "pump" or "step", function()
        if fw:why_disabled() then
            return
        end
        end_phases()
        check_callbacks()
        local active = graphics ~= nil and graphics.isActive()
        set_away("inactive", presented and not active)
        if not started or not (presented or active) then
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
    local draw_hud = love_hud.new(fw)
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
        fw:begin_phase("draw")
        graphics.flushBatch()
        fw:end_phase("draw")
        fw:set(draw_calls, graphics.getStats(stats).drawcalls)
        fw:begin_phase(present_phase)
        if fw:hud_shown() then
            apart_from_work(show_hud)
        end
        apart_from_work(present, ...)
        fw:end_phase(present_phase)
        presented = true
        next_frame()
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
