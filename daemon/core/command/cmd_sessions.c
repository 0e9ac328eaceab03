#include "alloc.h"
#include "invocation.h"
#include "session_set.h"

enum {
    TEXT_ROWS = 20,
};

static const table_column COLUMNS[] = {
    {"id", "id"},           {"app", "app"},         {"build", NULL},
    {NULL, "build"},        {"state", NULL},        {NULL, "state"},
    {"frames", "frames"},   {"dropped", "dropped"}, {"duration_s", "length"},
    {"started", "started"}, {"phase", NULL},        {"hung_ms", NULL},
    {"host", NULL},         {"pid", NULL},          {"target_fps", NULL},
    {"imported", NULL},     {"pinned", NULL},       {"tags", NULL},
    {NULL, "tags"},
};

static value unless_zero(double number, unit in) {
    return value_number(number != 0 ? number : UNKNOWN, in);
}

static phrase state_phrase(const source_info *info) {
    const char *pinned = info->pinned ? ", pinned" : "";
    if (info->state != STATE_HUNG) {
        return phrase_of("%s%s", session_state_name(info->state), pinned);
    }
    return phrase_of("hung %s%s%s%s", value_phrase(value_seconds((double)info->open_us)).text,
                     info->open_phase ? " in " : "", info->open_phase ? info->open_phase : "",
                     pinned);
}

static void add_session(table *rows, const source_info *info) {
    bool is_hung = info->state == STATE_HUNG;
    phrase state = state_phrase(info);
    buffer tags = {0};
    tags_as_text(info, &tags);
    value cells[COUNT_OF(COLUMNS)] = {
        value_id(info->id),
        value_text(info->app),
        value_text(info->build),
        value_text(info->build ? info->build : ""),
        value_text(session_state_name(info->state)),
        value_text(state.text),
        value_count(info->frame_count),
        value_count(info->dropped),
        value_seconds((double)(info->end_us - info->begin_us)),
        unless_zero((double)info->start_unix_us, UNIT_TIME),
        value_text(is_hung ? info->open_phase : NULL),
        value_ms(is_hung ? (double)info->open_us : UNKNOWN),
        value_text(info->host),
        unless_zero((double)info->pid, UNIT_ID),
        unless_zero(info->target_fps, UNIT_FPS),
        value_flag(info->imported),
        value_flag(info->pinned),
        tags_as_report(info, rows->owner),
        value_text(buffer_text(&tags)),
    };
    table_add_row(rows, cells);
    buffer_free(&tags);
}

static bool run_sessions(const invocation *call, catalog *sources, report *out, fault *error) {
    const char *filter = call->operand_count > 0 ? call->operands[0] : NULL;
    paging page;
    session_set found;
    if (!invocation_paging(call, &page, error) ||
        !session_set_find(sources, filter, SET_ANY, &found, error)) {
        return false;
    }
    table *rows = report_table(out, "sessions", "", COLUMNS, COUNT_OF(COLUMNS));
    table_set_paging(rows, page);
    table_show_highest(rows, 0, TEXT_ROWS, "--after 0 lists them all.");
    for (size_t i = 0; i < found.count; i++) {
        add_session(rows, &found.infos[i]);
    }
    if (found.count == 0 && filter) {
        report_say(out, NULL, "", "No session fits %s.", quote(filter).text);
    } else if (found.count == 0) {
        report_say(out, NULL, "",
                   "No sessions yet. Start a game that calls fw_open(), or try "
                   "'framewatch-demo coins'.");
    }
    session_set_free(&found);
    return true;
}

const command SESSIONS_COMMAND = {
    .name = "sessions",
    .operands = "[APP | TAGS]",
    .summary = "list the sessions and their states",
    .details =
        "A session is live, paused, hung (its open frame is overdue), ended, or lost (silent "
        "with no goodbye). Text shows the newest 20.",
    .example = "sessions build=1.4.2",
    .most_operands = 1,
    .shared_flags = FLAGS_PAGING,
    .run = run_sessions,
};
