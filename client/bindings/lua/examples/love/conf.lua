function love.conf(t)
    t.identity = "coins"
    t.window.title = "framewatch: G makes garbage, H hides the HUD"
    t.window.width, t.window.height = 480, 320
    t.modules.audio = false
end
