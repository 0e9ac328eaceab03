function love.conf(t)
    t.identity = "love-scenes"
    t.window.width, t.window.height, t.window.vsync = 320, 100, 0
    t.modules.audio, t.modules.sound, t.modules.joystick = false, false, false
    if arg[2] == "headless" then
        t.modules.window, t.modules.graphics = false, false
    end
end
