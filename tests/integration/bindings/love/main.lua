-- The scenes of test_love.c:  love FOLDER NAME
local framewatch = require("framewatch")

local graphics = love.graphics
local scenes = {}

local function instrument(options)
    options = options or {}
    options.close_timeout_ms = 30000
    local fw = framewatch.instrument_love(options)
    assert(not fw:why_disabled(), fw:why_disabled())
    return fw
end

-- LÖVE's own would wait on its error screen.
function love.errorhandler(message)
    io.stderr:write(debug.traceback(message), "\n")
end

local function work_ms(ms)
    local end_s = love.timer.getTime() + ms * 1.05e-3
    repeat until love.timer.getTime() > end_s
end

-- An update that calls `step` with the frame's number, and quits after so many.
local function for_frames(count, step)
    local frame = 0
    return function()
        if step then
            step(frame)
        end
        frame = frame + 1
        if frame == count then
            love.event.quit()
        end
    end
end

function scenes.garbage()
    instrument({ hud = true })
    local collections = dofile(love.filesystem.getSource() .. "/../lua/collections.lua")
    local live, canvas = {}, graphics.newCanvas(4, 4)
    for i = 1, 50000 do
        live[i] = { i }
    end
    love.load = collections.start
    love.update = for_frames(300, function(frame)
        for i = 1, collections.keep_going(frame, 240) and 3000 or 0 do
            live[i] = { live[i][1] }
        end
        collections.check(frame)
    end)
    function love.draw()
        -- A change of texture ends a batch, so these are three draw calls.
        graphics.rectangle("fill", 0, 0, 9, 9)
        graphics.draw(canvas)
        graphics.rectangle("fill", 0, 0, 9, 9)
    end
    function love.quit()
        print(collections.json())
    end
end

function scenes.replaced()
    local calls = 0
    function love.load()
        local fw = instrument()
        assert(framewatch.instrument_love() == fw)
        love.update = for_frames(20, function(frame)
            calls = calls + 1
            work_ms(1)
            if frame == 4 then
                love.event.push("keypressed", "space")
            elseif frame == 9 then
                love.draw = function() work_ms(2) end
            end
        end)
    end
    -- As a state library does it.
    function love.keypressed()
        local earlier = love.update
        love.update = function(...)
            work_ms(2)
            return earlier(...)
        end
    end
    function love.quit()
        assert(calls == 20)
    end
end

function scenes.custom_run()
    instrument({ hud = true })
    function love.update(first, second)
        work_ms(1)
        return second, first
    end
    function love.draw()
        error("caught by the loop")
    end
    function love.run()
        return function()
            for _ = 1, 10 do
                for _ = 1, 3 do
                    love.event.pump()
                    assert(select(2, love.update("a", "b")) == "a")
                end
                love.timer.sleep(0.01)
                assert(not pcall(love.draw))
                graphics.present()
            end
            return 0
        end
    end
end

local function load_with_splash()
    for _ = 1, 3 do
        love.event.pump()
        work_ms(20)
        graphics.present()
    end
end

-- arg[3] says where the game sets framewatch up.
function scenes.loading()
    if arg[3] == "top" or arg[3] == "own_run" then
        instrument()
        load_with_splash()
    end
    function love.load()
        if arg[3] == "load" then
            instrument()
        end
        load_with_splash()
        work_ms(20)
    end
    love.update = for_frames(4)
    if arg[3] == "own_run" then
        function love.run()
            love.load()
            for _ = 1, 4 do
                love.event.pump()
                love.update()
                graphics.present()
            end
            return function() return 0 end
        end
    elseif arg[3] == "end" then
        instrument()
    end
end

function scenes.own_section()
    local fw = instrument()
    function love.load()
        fw:section("menu")
    end
    love.update = for_frames(4)
end

function scenes.loop_in_load()
    instrument()
    function love.load()
        for _ = 1, 610 do
            love.event.pump()
            graphics.present()
        end
    end
    love.update = for_frames(1)
end

-- arg[3] is the frame from which it marks a phase, if any.
function scenes.no_callbacks()
    local fw = instrument()
    function love.update() end
    function love.run()
        for frame = 1, 20 do
            love.event.pump()
            if frame >= (tonumber(arg[3]) or math.huge) then
                fw:begin_phase("world")
                fw:end_phase("world")
            end
            graphics.present()
        end
        print(fw:stats().last_error)
        return function() return 0 end
    end
end

function scenes.headless()
    instrument()
    love.update = for_frames(12, function() work_ms(1) end)
end

function scenes.background()
    instrument({ pause_unfocused = true })
    -- The display's own events would come at any time.
    love.event.pump()
    love.event.clear()
    local events = {
        [4] = { "visible", false }, [9] = { "visible", true },
        [14] = { "focus", false }, [19] = { "focus", true },
    }
    love.update = for_frames(30, function(frame)
        if events[frame] then
            love.event.push(unpack(events[frame]))
        end
    end)
end

function scenes.veto()
    instrument()
    local vetoed = false
    love.update = for_frames(10, function(frame)
        if frame == 3 then
            love.event.quit()
        end
    end)
    function love.quit()
        vetoed = not vetoed
        return vetoed
    end
end

function scenes.restart()
    local again = love.filesystem.getInfo("restarted")
    assert(love.filesystem.write("restarted", ""))
    instrument({ app = again and "second" or "first" })
    love.update = for_frames(again and 7 or -1, function(frame)
        if frame == 4 and not again then
            love.event.quit("restart")
        end
    end)
end

function scenes.error()
    local fw = instrument({ hud = true })
    love.update = for_frames(-1, function(frame)
        if frame == 6 then
            error("out of coins", 0)
        end
    end)
    -- The real error screen, for a few of its frames.
    function love.errorhandler(message)
        assert(fw:why_disabled())
        local screen, shown = love.errhand(message), 0
        return function()
            shown = shown + 1
            return screen() or shown == 2 and 0 or nil
        end
    end
end

function scenes.hud()
    local fw = instrument({ hud = true })
    local shader = graphics.newShader("vec4 effect(vec4 c, Image i, vec2 t, vec2 s) { return c; }")
    local font = graphics.newFont(30)
    local function state()
        return table.concat({
            tostring(graphics.getShader()), tostring(graphics.getFont()), graphics.getColor(),
            graphics.getBlendMode(), graphics.getScissor(), graphics.transformPoint(1, 1),
            graphics.getStackDepth(), graphics.getBackgroundColor(), (graphics.getDefaultFilter()),
        }, " ")
    end
    local expected
    local lit = {}
    local function count_lit_pixels(image)
        local count = 0
        image:mapPixel(function(_, _, r, g, b, a)
            count = count + (g > 0.5 and 1 or 0)
            return r, g, b, a
        end)
        lit[#lit + 1] = count
    end
    love.update = for_frames(5, function(frame)
        assert(not expected or state() == expected, "the HUD changed the graphics state")
        assert(frame ~= 2 or fw:flush(30000) and fw:hud().state == "live")
        fw:hud_show(frame ~= 3)
    end)
    function love.draw()
        graphics.setShader(shader)
        graphics.setFont(font)
        graphics.setColor(0.25, 0, 0, 0)
        graphics.setBackgroundColor(0.125, 0, 0)
        graphics.setBlendMode("subtract")
        graphics.setDefaultFilter("nearest")
        graphics.setScissor()
        graphics.clear(0, 0, 0)
        graphics.setScissor(300, 0, 1, 1)
        graphics.translate(5000, 0)
        expected = state()
        graphics.captureScreenshot(count_lit_pixels)
    end
    function love.quit()
        assert(lit[3] > 200 and lit[4] == 0 and lit[5] > 200, table.concat(lit, " "))
    end
end

-- Xvfb has no vsync to switch, so the scene says whether it is on.
function scenes.slow_hud()
    instrument({ hud = true })
    local start_s, reset = love.timer.getTime(), graphics.reset
    function love.window.getVSync()
        return arg[3] == "vsync" and 1 or 0
    end
    function graphics.reset()
        work_ms(20)
        reset()
    end
    love.update = for_frames(5)
    function love.quit()
        print(('{"elapsed_ms": %f}'):format((love.timer.getTime() - start_s) * 1000))
    end
end

function scenes.no_garbage()
    jit[arg[3]]()
    jit.flush()
    local fw = instrument({ hud = true })
    function love.update() end
    function love.draw() end
    -- LÖVE's own loop makes garbage, in love.event.poll.
    local function grown_bytes()
        local before = collectgarbage("count")
        for frame = 1, 40 do
            love.event.pump()
            love.timer.step()
            love.update()
            love.draw()
            graphics.present()
            love.timer.sleep(0)
            -- So the HUD's text changes in each round.
            assert(frame % 20 ~= 0 or fw:flush(30000))
        end
        return (collectgarbage("count") - before) * 1024
    end
    function love.run()
        collectgarbage("stop")
        -- Compiled traces are on the heap too, so the first rounds grow it.
        local clean_rounds = 0
        for _ = 1, 100 do
            clean_rounds = clean_rounds + (grown_bytes() == 0 and 1 or 0)
            if clean_rounds == 3 then
                return function() return 0 end
            end
        end
        error(grown_bytes() .. " bytes in 40 frames")
    end
end

function scenes.no_library()
    local present = graphics.present
    local fw = framewatch.instrument_love({ hud = true, library = "/nowhere/libframewatch.so" })
    assert(fw:why_disabled():find("/nowhere") and graphics.present == present)
    love.update = for_frames(3, function() fw:set("entities", 1) end)
end

scenes[arg[2]]()
