-- Draws the HUD in LÖVE, without garbage and without changing the game's graphics state.

local client = require(string.match(..., "^(.*)love_hud$") .. "client")

local FONT_SIZE = 13
local MARGIN, PADDING = 8, 6

local love_hud = {}

---@param fw framewatch.Client
---@return fun() draw
function love_hud.new(fw)
    local graphics = love.graphics
    -- LÖVE takes text as a list of pieces, so the HUD's changing lines need no new string.
    local characters, pieces = {}, {}
    for byte = 0, 127 do
        characters[byte] = string.char(byte)
    end
    local text

    ---@return boolean changed
    local function read_pieces()
        local bytes = client.hud_bytes(fw)
        local count, changed = 0, false
        while bytes[count] ~= 0 do
            local character = characters[bytes[count]] or "?"
            count = count + 1
            changed = changed or pieces[count] ~= character
            pieces[count] = character
        end
        -- Empty pieces keep the table from shrinking and growing again.
        for i = count + 1, #pieces do
            changed = changed or pieces[i] ~= ""
            pieces[i] = ""
        end
        return changed
    end

    local function paint()
        graphics.reset()
        text = text or graphics.newText(graphics.newFont(FONT_SIZE))
        if read_pieces() then
            text:set(pieces)
        end
        local left, top = 0, 0
        if love.window.getSafeArea then
            left, top = love.window.getSafeArea()
        end
        local width, height = text:getDimensions()
        graphics.translate(left + MARGIN, top + MARGIN)
        graphics.setColor(0, 0, 0, 0.7)
        graphics.rectangle("fill", 0, 0, width + 2 * PADDING, height + 2 * PADDING)
        graphics.setColor(1, 1, 1, 1)
        graphics.draw(text, PADDING, PADDING)
    end

    return function()
        -- The push fails if the game has filled the stack.
        if pcall(graphics.push, "all") then
            pcall(paint)
            graphics.pop()
        end
    end
end

return love_hud
