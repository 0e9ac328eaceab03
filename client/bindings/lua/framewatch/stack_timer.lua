-- Starts LuaJIT's profiler on a timer that harms nothing.
--
-- On Linux, LuaJIT's own timer counts the CPU time of all threads, and its SIGPROF may land on any.
-- A busy worker would then cut the frame thread's sleeps short, and make idle Lua look busy. So
-- that timer is stopped, and one on this thread's own CPU clock sends the signal, to this thread.
-- It never fires in a wait. On Windows LuaJIT uses a thread and no signal, which is left as it is.

local _, ffi = pcall(require, "ffi")

-- The usual tick of the kernel, which fires a CPU timer no more often.
local INTERVAL_MS = 4
local NS_PER_MS, NS_PER_S = 1e6, 1e9
-- Compiled code looks for a due sample at each line. With "f" it would not look inside a loop.
local PRECISION = "l"

local SIGPROF, SIG_DFL, SIG_IGN, ITIMER_PROF = 27, 0, 1, 2
local CLOCK_THREAD_CPUTIME_ID, SIGEV_THREAD_ID = 3, 4
local SYS_GETTID = { x64 = 186, x86 = 224, arm = 224, arm64 = 178 }

-- Under names of our own, since the game may declare these too.
local DECLARATIONS = [[
typedef struct { long seconds, ns; } framewatch_time;
typedef struct { void *value; int signal, notify, thread, unused[15]; } framewatch_sigevent;
long framewatch_syscall(long number) __asm__("syscall");
void framewatch_signal(int signal, intptr_t handler) __asm__("signal");
int framewatch_sigaction(int signal, void *new, void *old) __asm__("sigaction");
int framewatch_setitimer(int which, void *new, void *old) __asm__("setitimer");
int framewatch_clock_gettime(int clock, void *time) __asm__("clock_gettime");
int framewatch_timer_create(int clock, void *event, void *timer) __asm__("timer_create");
int framewatch_timer_settime(void *timer, int flags, void *new, void *old) __asm__("timer_settime");
int framewatch_timer_delete(void *timer) __asm__("timer_delete");
]]

---@alias framewatch.OnSample fun(thread: thread, samples: integer, vm_state: string)

---@class framewatch.StackTimer
---@field ns_of fun(samples: integer): number the time that the newest samples stand for
---@field stop fun()

---A sample that the kernel put off for longer than its longest tick says little of that time.
---@return fun(samples: integer): number
local function cpu_time_reader()
    local LONGEST_TICK_NS = 10 * NS_PER_MS
    local time = ffi.new("framewatch_time")
    -- The interpreter would box a 64-bit field at each reading, but not its lower half.
    local halves, ns_at = ffi.cast("uint32_t *", time), ffi.sizeof("long") / 4
    local last_ns = 0
    local function read(samples)
        ffi.C.framewatch_clock_gettime(CLOCK_THREAD_CPUTIME_ID, time)
        local before_ns = last_ns
        last_ns = halves[0] * NS_PER_S + halves[ns_at]
        return math.max(0, math.min(last_ns - before_ns, samples * LONGEST_TICK_NS))
    end
    read(0)
    return read
end

---@param profile table jit.profile
---@param on_sample framewatch.OnSample
---@return framewatch.StackTimer|string
local function start_on_linux(profile, on_sample)
    if not pcall(ffi.typeof, "framewatch_time") then
        ffi.cdef(DECLARATIONS)
    end
    local C = ffi.C
    -- Before glibc 2.34 the timers are in a library of their own.
    local has_timers = pcall(function()
        return C.framewatch_timer_create
    end)
    local timers = has_timers and C or ffi.load("librt.so.1")
    local action = ffi.new("intptr_t[32]")
    if C.framewatch_sigaction(SIGPROF, nil, action) ~= 0 or action[0] ~= SIG_DFL then
        return "another profiler has the signal SIGPROF"
    end
    local timer, ns_of = ffi.new("void *[1]"), cpu_time_reader()
    local event = ffi.new("framewatch_sigevent", { signal = SIGPROF, notify = SIGEV_THREAD_ID,
        thread = C.framewatch_syscall(SYS_GETTID[ffi.arch]) })
    if timers.framewatch_timer_create(CLOCK_THREAD_CPUTIME_ID, event, timer) ~= 0 then
        return "the system refuses a timer"
    end
    -- LuaJIT puts this back when it stops, as at the end of the Lua state. The default would let
    -- the next signal kill the game.
    C.framewatch_signal(SIGPROF, SIG_IGN)
    profile.start(PRECISION .. "i1000000", on_sample)
    local times = ffi.new("framewatch_time[2]")
    C.framewatch_setitimer(ITIMER_PROF, times, nil)
    times[0].ns, times[1].ns = INTERVAL_MS * NS_PER_MS, INTERVAL_MS * NS_PER_MS
    timers.framewatch_timer_settime(timer[0], 0, times, nil)
    local function stop()
        timers.framewatch_timer_delete(timer[0])
        profile.stop()
        C.framewatch_signal(SIGPROF, SIG_DFL)
    end
    return { ns_of = ns_of, stop = stop }
end

---@param profile table jit.profile
---@param on_sample framewatch.OnSample
---@return framewatch.StackTimer|string timer or the reason why there is none
local function start(profile, on_sample)
    if ffi.os == "Linux" and SYS_GETTID[ffi.arch] and ffi.abi("le") then
        return start_on_linux(profile, on_sample)
    elseif ffi.os ~= "Windows" then
        return "on this system LuaJIT's profiler would cut the game's waits short"
    end
    profile.start(PRECISION .. "i" .. INTERVAL_MS, on_sample)
    local function ns_of(samples)
        return samples * INTERVAL_MS * NS_PER_MS
    end
    return { ns_of = ns_of, stop = profile.stop }
end

return { start = start }
