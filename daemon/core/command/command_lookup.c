/* Finds a command in COMMANDS, which the build gathers from the files that describe them. */
#include "invocation.h"

#include "alloc.h"

#include <string.h>

const command *command_find(const char *name, fault *error) {
    suggestion nearest = {.typed = name};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(COMMANDS[i]->name, name) == 0) {
            return COMMANDS[i];
        }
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
