#include "scenes.h"

const scene scenes[] = {
    {"coins", "each coin allocates 800 particles, and the collector stutters", .collection_ms = 40,
     .slice_ms = 6, .coins = true},
    {"coins-pooled", "the same, mended with a pool of particles", .collection_ms = 40,
     .slice_ms = 6, .coins = true, .pooled = true},
    {"render", "too many draw calls", .scenery_ms = 48},
    {"render-thread", "the same on a render thread, one frame behind", .scenery_ms = 48,
     .render_thread = true},
    {"logic", "every path is planned again in one frame out of 30", .replan_ms = 42},
    {"physics", "a crowd in which every pair is tested", .crowd_ms = 48},
    {"leak", "a replay that is never trimmed", .leaks = true},
    {"healthy", "nothing is wrong", .coins = false},
    {"server", "a healthy server that sleeps to 20 ticks a second", .crowd_ms = 12, .server = true},
    {0},
};
