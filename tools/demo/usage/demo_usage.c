#include "demo_usage.h"

#include "scenes.h"

static const flag FLAGS[] = {
    {"seconds", "N", "stop after N seconds (" DEFAULT_SECONDS ", unless --frames is given)", 0},
    {"frames", "N", "stop after N frames", 0},
    {"url", "URL", "the daemon (FRAMEWATCH_URL, then tcp://127.0.0.1:7420)", 0},
    {"server", "NAME", "the server tag (" DEFAULT_SERVER " in the server scene)", 0},
    {"lag", "MS", "add about this much work to physics in every frame", 0},
    {"hang", "N", "block in physics once, for N seconds", 0},
    {"after", "N", "start the lag and the hang after N seconds (" DEFAULT_CALM_SECONDS ")", 0},
    {"no-heap", NULL, "report neither the heap nor the collector's pauses", 0},
    {"frozen-heap", NULL, "report a heap figure that never changes, and no pauses", 0},
    {"quiet", NULL, "do not print the HUD", 0},
    {"version", NULL, "print the version", 0},
    {"help", NULL, "print this", 0},
    {0},
};

static named_operand scene_at(size_t index) {
    return (named_operand){scenes[index].name, scenes[index].summary};
}

const program_usage DEMO_USAGE = {
    .name = "framewatch-demo",
    .operands = "SCENE",
    .about = "Plays a small headless game, and streams its frames to framewatchd. The scenes:",
    .example = "framewatch-demo coins && framewatch diagnose demo",
    .flags = FLAGS,
    .operand_at = scene_at,
    .accepts = ACCEPTS_PREFIXES | ACCEPTS_ANY_VALUE,
};
