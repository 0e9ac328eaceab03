#include "completion.h"

#include "alloc.h"
#include "command.h"
#include "words.h"

#include <editline/readline.h>
#include <string.h>

/* libedit's callbacks take no context. */
static const console_client *sessions_console;
static const char *typed;
static char **choices;
static size_t choice_count;

static void offer(const char *prefix, const char *word) {
    buffer choice = {0};
    buffer_add_text(&choice, prefix);
    text_add_printable(&choice, word);
    if (choice.length && strncmp(choice.bytes, typed, strlen(typed)) == 0) {
        for (size_t i = 0; i < choice_count; i++) {
            if (strcmp(choices[i], choice.bytes) == 0) {
                buffer_free(&choice);
                return;
            }
        }
        APPEND(choices, choice_count, choice.bytes);
    } else {
        buffer_free(&choice);
    }
}

static void offer_commands(void) {
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        offer("", COMMANDS[i]->name);
    }
}

static void offer_sessions(void) {
    fault ignored;
    json_t *answer =
        console_fetch_json(sessions_console, (const char *[]){"sessions", "--json"}, 2, &ignored);
    const json_t *sessions = json_object_get(answer, "sessions");
    for (size_t i = 0; i < json_array_size(sessions); i++) {
        const json_t *session = json_array_get(sessions, i);
        const char *app = json_string_value(json_object_get(session, "app"));
        buffer word = {0};
        words_add_quoted(&word, app ? app : "last");
        offer("", word.bytes);
        buffer_resize(&word, 0);
        buffer_printf(&word, "%.0f", json_number_value(json_object_get(session, "id")));
        offer("", word.bytes);
        offer("", "last");
        buffer_free(&word);
    }
    json_decref(answer);
}

/* libedit takes over each string. */
static char *next_choice(const char *text, int index) {
    (void)text;
    return (size_t)index < choice_count ? choices[index] : NULL;
}

/* Whether the next word is the value of a flag. */
static bool awaits_value(const command *which, const char *last) {
    const flag *each;
    for (size_t i = 0; (each = command_flag(which, i)); i++) {
        if ((strncmp(last, "--", 2) == 0 && strcmp(last + 2, each->name) == 0) ||
            (each->letter && strcmp(last, (char[]){'-', each->letter, '\0'}) == 0)) {
            return each->value_name != NULL;
        }
    }
    return false;
}

/* Returns whether a file's name would do, if nothing is offered. */
static bool offer_after(const words *before) {
    fault ignored;
    const command *which = before->count ? command_find(before->items[0], &ignored) : NULL;
    if (!which || strcmp(which->name, "help") == 0) {
        offer_commands();
        offer("", before->count ? "" : "quit");
        return false;
    }
    if (typed[0] == '-') {
        const flag *each;
        for (size_t i = 0; (each = command_flag(which, i)); i++) {
            offer("--", each->name);
        }
        return false;
    }
    if (!awaits_value(which, before->items[before->count - 1]) && which->most_operands &&
        strcmp(which->operands, "FILE") != 0) {
        offer_sessions();
    }
    return which->frame_sources > 0;
}

static char **complete(const char *text, int start, int end) {
    (void)end;
    typed = text;
    choice_count = 0;
    words before;
    fault ignored;
    /* Inside a quote, which does not split, only a file's name is likely. */
    bool files =
        !words_split(rl_line_buffer, (size_t)start, &before, &ignored) || offer_after(&before);
    words_free(&before);
    rl_attempted_completion_over = choice_count || !files;
    char **matches = rl_completion_matches(text, next_choice);
    free(choices);
    choices = NULL;
    return matches;
}

void completion_install(const console_client *console) {
    sessions_console = console;
    rl_basic_word_break_characters = " \t\"'";
    rl_attempted_completion_function = complete;
}
