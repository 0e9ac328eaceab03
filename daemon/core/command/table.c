/* Every command, in the order that help lists them. */
#include "invocation.h"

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

bool invocation_parse(const char *const *line, size_t count, invocation *call, fault *error) {
    *call = (invocation){0};
    bool wants_help = false;
    for (size_t i = 0; i < count && strcmp(line[i], "--") != 0; i++) {
        call->json |= strcmp(line[i], "--json") == 0;
        wants_help |= i > 0 && (strcmp(line[i], "--help") == 0 || strcmp(line[i], "-h") == 0);
    }
    call->command = command_find(count > 0 && !wants_help ? line[0] : "help", error);
    if (!call->command) {
        return false;
    }
    if (wants_help) {
        APPEND(call->operands, call->operand_count, line[0]);
        return true;
    }
    return invocation_take_words(call, line + 1, count > 0 ? count - 1 : 0, error);
}
