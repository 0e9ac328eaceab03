/* Every command, in the order that help lists them, and the flags that several share. */
#include "command.h"

#include "alloc.h"

#include <string.h>

#define EACH_COMMAND(ROW)                                                                          \
    ROW(SESSIONS_COMMAND)                                                                          \
    ROW(TOP_COMMAND)                                                                               \
    ROW(STATS_COMMAND)                                                                             \
    ROW(PHASES_COMMAND)                                                                            \
    ROW(FRAMES_COMMAND)                                                                            \
    ROW(HITCHES_COMMAND)                                                                           \
    ROW(MEMORY_COMMAND)                                                                            \
    ROW(DIAGNOSE_COMMAND)                                                                          \
    ROW(TICKS_COMMAND)                                                                             \
    ROW(TIMELINE_COMMAND)                                                                          \
    ROW(COMPARE_COMMAND)                                                                           \
    ROW(CHECK_COMMAND)                                                                             \
    ROW(RUN_COMMAND)                                                                               \
    ROW(WAIT_COMMAND)                                                                              \
    ROW(ALERTS_COMMAND)                                                                            \
    ROW(TAG_COMMAND)                                                                               \
    ROW(DELETE_COMMAND)                                                                            \
    ROW(STATUS_COMMAND)                                                                            \
    ROW(IMPORT_COMMAND)                                                                            \
    ROW(EXPORT_COMMAND)                                                                            \
    ROW(REPORT_COMMAND)                                                                            \
    ROW(CONSOLE_COMMAND)                                                                           \
    ROW(HELP_COMMAND)

#define DECLARE(name) extern const command name;
#define ADDRESS(name) &(name),

EACH_COMMAND(DECLARE)
const command *const COMMANDS[] = {EACH_COMMAND(ADDRESS)};
const size_t COMMAND_COUNT = COUNT_OF(COMMANDS);

static const struct {
    unsigned set; /* 0 for every command */
    flag flag;
} SHARED_FLAGS[] = {
    {FLAGS_RANGE, {"window", NULL, "only the last 300 frames, or the session's own window", 0}},
    {FLAGS_RANGE, {"last", "DURATION", "only the end, such as 5s", 0}},
    {FLAGS_RANGE, {"skip", "DURATION", "leave out the start, such as 10s", 0}},
    {FLAGS_RANGE, {"from", "TIME", "from a time of day (03:12) or since the start (90s)", 0}},
    {FLAGS_RANGE, {"to", "TIME", "up to such a time", 0}},
    {FLAGS_RANGE, {"frames", "A:B", "frames from A up to, but not including, B", 0}},
    {FLAGS_RANGE, {"section", "NAME", "only the frames in this section", 0}},
    {FLAGS_BUDGET, {"target-fps", "N", "judge against this rate, not the source's or 60", 0}},
    {FLAGS_BUDGET, {"budget-ms", "MS", "the same, as a frame time", 0}},
    {FLAGS_BUDGET, {"stall", "DURATION", "a longer frame is a stall (default 10s)", 0}},
    {FLAGS_BUDGET, {"skip-stalls", NULL, "leave stalls out of the figures", 0}},
    {FLAGS_FILE, {"column", "NAME", "a file's column of frame times", 0}},
    {FLAGS_FILE, {"stream", "PID[:SWAPCHAIN]", "one of a file's several streams", 0}},
    {FLAGS_PAGING, {"limit", "N", "list the first N", 0}},
    {FLAGS_PAGING, {"after", "N", "list those after this frame or id", 0}},
    {FLAGS_RULES, {"rules", "FILE", "take rules from a file too, one a line", 0}},
    {FLAGS_GATE, {"min-frames", "N", "a shorter run is inconclusive (default 100)", 0}},
    {FLAGS_GATE, {"allow-incomplete", NULL, "accept dropped frames, lost runs, missing cells", 0}},
    {FLAGS_GATE, {"markdown", NULL, "answer in Markdown, for a pull request", 0}},
    {FLAGS_RULES, {"junit", NULL, "answer in JUnit XML", 0}},
    {0, {"json", NULL, "answer with one line of JSON", 0}},
    {0, {"help", NULL, "describe this command", 'h'}},
};

const command *command_find(const char *name, fault *error) {
    suggestion nearest = {.typed = name};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(COMMANDS[i]->name, name) == 0) {
            return COMMANDS[i];
        }
    }
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        suggestion_offer(&nearest, COMMANDS[i]->name);
    }
    fail(error, FAULT_USAGE, "there is no command %s.%s 'help' lists them.", quote(name).text,
         suggestion_phrase(&nearest, "").text);
    return NULL;
}

const flag *command_flag(const command *which, size_t index) {
    for (const flag *own = which->flags; own && own->name; own++) {
        if (index-- == 0) {
            return own;
        }
    }
    for (size_t i = 0; i < COUNT_OF(SHARED_FLAGS); i++) {
        bool applies = SHARED_FLAGS[i].set == 0 || (SHARED_FLAGS[i].set & which->shared_flags);
        if (applies && index-- == 0) {
            return &SHARED_FLAGS[i].flag;
        }
    }
    return NULL;
}
