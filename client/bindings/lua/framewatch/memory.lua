-- Reports the Lua heap and its collections, with no call from the game.

local collectgarbage, newproxy = collectgarbage, newproxy

---LuaJIT has no count of its collections, so an unreachable object counts the one that finalises
---it, and leaves another. The heap's curve alone hides cycles that come every few frames.
---@param session framewatch.Session
local function count_cycles(session)
    local sentinel = newproxy(true)
    getmetatable(sentinel).__gc = function(finalised)
        if session.counts_cycles then
            session.cycles = session.cycles + 1
            newproxy(finalised)
        end
    end
end

---@param session framewatch.Session
local function report(session)
    if session.counts_cycles then
        session.C.fw_gc(session.handle, session.unknown_pause_ns, session.cycles)
        session.cycles = 0
    end
    if session.reads_heap then
        session.C.fw_heap(session.handle, collectgarbage("count") * 1024, 0, 0)
    end
end

return { count_cycles = count_cycles, report = report }
