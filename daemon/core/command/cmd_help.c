#include "cmd_help.h"

#include "alloc.h"
#include "invocation.h"

const source_spelling SOURCE_SPELLINGS[] = {
    {"last", "the newest session"},
    {"42", "the session with this id"},
    {"block-rush", "the newest session of this app (or app:NAME)"},
    {"build=1.4.2,device=pixel7", "sessions with these tags, or the newest (or tags:LIST)"},
    {"run.csv", "a file, with no daemon needed (or file:NAME, or -)"},
    {0},
};

static void list_commands(report *out) {
    static const table_column COLUMNS[] = {
        {"name", ""}, {"summary", ""}, {"operands", NULL}, {"example", NULL}};
    static const table_column SOURCE_COLUMNS[] = {{"spelling", ""}, {"meaning", ""}};
    report_say(out, NULL, "", "Usage: framewatch [--console ADDR] COMMAND ... [--json]");
    report_break(out);
    table *rows = report_table(out, "commands", "", COLUMNS, COUNT_OF(COLUMNS));
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        const command *one = COMMANDS[i];
        table_add_row(rows, (value[]){value_text(one->name), value_text(one->summary),
                                      value_text(one->operands), value_text(one->example)});
    }
    report_break(out);
    rows = report_table(out, "sources", "A SOURCE is one of:", SOURCE_COLUMNS, 2);
    for (const source_spelling *each = SOURCE_SPELLINGS; each->example; each++) {
        table_add_row(rows, (value[]){value_text(each->example), value_text(each->meaning)});
    }
    report_break(out);
    report_say(out, NULL, "",
               "'help COMMAND' gives its flags. For example: framewatch diagnose last");
}

static void describe_command(const command *which, report *out) {
    static const table_column COLUMNS[] = {
        {NULL, ""}, {"name", NULL}, {"value", NULL}, {"help", ""}};
    const char *operands = which->operands ? which->operands : "";
    report_field(out, "name", NULL, value_text(which->name));
    report_field(out, "summary", NULL, value_text(which->summary));
    report_say(out, NULL, "", "%s: %s", which->name, which->summary);
    report_break(out);
    report_say(out, "usage", "Usage:", "framewatch %s%s%s [FLAG]...", which->name,
               operands[0] ? " " : "", operands);
    report_say(out, "example", "Example:", "framewatch %s", which->example);
    report_break(out);
    report_field(out, "details", which->details ? "" : NULL, value_text(which->details));
    report_break(out);
    table *rows = report_table(out, "flags", "", COLUMNS, COUNT_OF(COLUMNS));
    const flag *one;
    for (size_t i = 0; (one = command_flag(which, i)); i++) {
        phrase spelling = phrase_of("%s%s", one->letter ? phrase_of("-%c, ", one->letter).text : "",
                                    flag_spelling(one).text);
        table_add_row(rows, (value[]){value_text(spelling.text), value_text(one->name),
                                      value_text(one->value_name), value_text(one->help)});
    }
}

static bool run_help(const invocation *call, catalog *sources, report *out, fault *error) {
    (void)sources;
    if (call->operand_count == 0) {
        list_commands(out);
        return true;
    }
    const command *which = command_find(call->operands[0], error);
    if (which) {
        describe_command(which, out);
    }
    return which != NULL;
}

const command HELP_COMMAND = {
    .name = "help",
    .help_order = 999,
    .operands = "[COMMAND]",
    .summary = "list the commands, or describe one",
    .example = "help hitches",
    .most_operands = 1,
    .needs_no_daemon = true,
    .run = run_help,
};
