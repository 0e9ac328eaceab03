-- Games with stacks on. luajit stacks.lua SCENE
local ffi = require("ffi")
ffi.cdef([[
int usleep(unsigned us);
int pthread_create(uintptr_t *thread, void *attributes, void *run, void *argument);
int pthread_spin_init(int *lock, int shared);
int pthread_spin_lock(int *lock);
int pthread_spin_unlock(int *lock);
int pthread_join(uintptr_t thread, void *result);
int pthread_sigmask(int how, void *new, void *old);
]])
local fw = require("framewatch").open({ app = arg[1], stacks = true, close_timeout_ms = 60000 })
local update = fw:phase("update")

local function steady()
    local sum = 0
    for i = 1, 300000 do sum = sum + math.sin(i) end
    return sum
end

local function plan_routes()
    local sum = 0
    for i = 1, 5000000 do sum = sum + math.sin(i) end -- the culprit's line
    return sum
end

local function nap(us)
    assert(ffi.C.usleep(us) == 0, "a sleep was cut short")
end

local function play(frames, stall)
    for frame = 1, frames do
        fw:frame()
        fw:begin_phase(update)
        if frame % 20 == 10 then
            stall()
        end
        steady()
        fw:end_phase(update)
        fw:busy_end()
        nap(4000)
    end
end

local scenes = {}

function scenes.computing()
    play(200, function()
        plan_routes()
    end)
end

-- Beside a busy thread that blocks every signal, as a driver's do.
function scenes.blocked()
    local BLOCK, SET_MASK = 0, 2
    local lock, thread = ffi.new("int[1]"), ffi.new("uintptr_t[1]")
    local all, before = ffi.new("char[128]", -1), ffi.new("char[128]")
    ffi.C.pthread_spin_init(lock, 0)
    ffi.C.pthread_spin_lock(lock)
    ffi.C.pthread_sigmask(BLOCK, all, before)
    assert(ffi.C.pthread_create(thread, nil, ffi.C.pthread_spin_lock, lock) == 0)
    ffi.C.pthread_sigmask(SET_MASK, before, nil)
    play(120, function()
        nap(150000)
    end)
    ffi.C.pthread_spin_unlock(lock)
    ffi.C.pthread_join(thread[0], nil)
end

local function run_own_profiler(during)
    local profile, samples = require("jit.profile"), 0
    profile.start("fi1", function(_, count)
        samples = samples + count
    end)
    during()
    repeat
        steady()
    until samples > 3
    profile.stop()
    plan_routes()
    io.write(fw:stats().last_error)
end

function scenes.profiled_before()
    run_own_profiler(function()
        fw:frame()
    end)
end

function scenes.profiled_after()
    fw:frame()
    run_own_profiler(steady)
end

-- The timer must not outlive the profiler, however that stops.
function scenes.stopped()
    fw:frame()
    require("jit.profile").stop()
    plan_routes()
    fw:close()
    plan_routes()
end

function scenes.garbage()
    play(20, steady)
    collectgarbage("stop")
    local before_kb = collectgarbage("count")
    jit.off()
    for _ = 1, 4 do
        plan_routes()
    end
    io.write((collectgarbage("count") - before_kb) * 1024)
end

scenes[arg[1]]()
