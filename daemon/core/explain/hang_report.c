#include "hang_report.h"

#include "hang_stack.h"
#include "query_hang.h"
#include "wording.h"

static const struct {
    const char *summary;
    const char *remedy;
} WORDS[] = {
    [THREAD_UNKNOWN] =
        {"", "Attach a debugger during the hang, or take a core dump, and read the frame "
             "thread's stack."},
    [THREAD_RUNNING] = {", running",
                        "Look for a loop that does not end, or for work that has grown without "
                        "bound. A debugger or a profiler, attached during the hang, shows where."},
    [THREAD_BLOCKED] =
        {", blocked", "Look for a deadlock, or for a wait on a socket, a pipe, a file or another "
                      "thread that has no timeout. Every thread's stack, from a debugger or a core "
                      "dump, shows who waits for whom."},
    [THREAD_PAGING] = {", paging",
                       "Look for an allocation that has run away or a huge mapped file, and check "
                       "whether the host or the container is short of memory."},
    [THREAD_STARVED] = {", starved of CPU",
                        "Look at what else runs on the host, at the thread's priority and at the "
                        "container's CPU limit."},
};

/* The kernel counts a wait when it ends, so one may have begun before the span. */
static phrase say_part_of_span(const session_hang *hang, double duration_us) {
    double span_us = hang->thread.figures[THREAD_SPAN_US];
    return say_share(fmax(0, fmin(duration_us / span_us, 1)));
}

static void say_evidence(const session_hang *hang, thread_state state, buffer *out) {
    const double *used = hang->thread.figures;
    if (state == THREAD_UNKNOWN) {
        buffer_add_text(out, "Whether the frame thread was running or blocked was not recorded.");
        return;
    }
    buffer_printf(out, "In the %s that was measured, the frame thread ran for %s of the time",
                  say_seconds(used[THREAD_SPAN_US]).text,
                  say_part_of_span(hang, used[THREAD_CPU_US]).text);
    if (is_known(hang_blocked_us(hang))) {
        buffer_printf(out, ", waited for a CPU for %s and was blocked for %s",
                      say_part_of_span(hang, used[THREAD_RUN_QUEUE_US]).text,
                      say_part_of_span(hang, hang_blocked_us(hang)).text);
    }
    buffer_add_text(out, ".");
    if (state == THREAD_PAGING) {
        buffer_printf(out, " It had %s page faults that read from a disk, and %s that did not.",
                      say_number(used[THREAD_MAJOR_FAULTS]).text,
                      say_number(used[THREAD_MINOR_FAULTS]).text);
    }
}

void hang_describe(const query *asked, report *out) {
    const session_hang *hang = query_hang(asked);
    if (!hang) {
        report_field(out, "hang", NULL, value_unknown());
        return;
    }
    thread_state state = hang_state_of(hang, asked->budget_us);
    buffer headline = {0}, evidence = {0};
    hang_stack stack = hang_stack_read(&asked->source->info, asked->source);
    if (state == THREAD_UNKNOWN && stack.typical) {
        state = stack.state == SAMPLE_RUNNING ? THREAD_RUNNING : THREAD_BLOCKED;
    }
    bool is_still_hung = asked->source->info.state == STATE_HUNG;
    buffer_printf(&headline, "The game %s %s%s. Frame %s %s.", is_still_hung ? "has been" : "was",
                  hang_phrase(hang).text, WORDS[state].summary,
                  value_phrase(value_id(hang->frame)).text,
                  is_still_hung ? "has not ended" : "had not ended when it was last heard from");
    if (stack.typical) {
        buffer_add_text(&evidence, "It was last seen ");
        hang_stack_say(&stack, &evidence);
        buffer_add_text(&evidence, hang->thread.figures[THREAD_SPAN_US] > 0 ? ". " : ".");
    }
    if (!stack.typical || hang->thread.figures[THREAD_SPAN_US] > 0) {
        say_evidence(hang, hang_state_of(hang, asked->budget_us), &evidence);
    }
    buffer remedy = {0};
    hang_stack_say_remedy(&stack, state, WORDS[state].remedy, dialect_of(&asked->source->info),
                          &remedy);

    report *found = report_group(out, "hang", "");
    report_field(found, "phase", NULL, value_text(hang->phase[0] ? hang->phase : NULL));
    report_field(found, "ms", NULL, value_ms((double)hang->length_us));
    report_field(found, "state", NULL, value_text(thread_state_name(state)));
    report_field(found, "stack", NULL, hang_stack_value(&stack, found));
    report_field(found, "blocked_on", NULL, value_text(sample_blocked_on(stack.state)));
    report_field(found, "summary", "Hang", value_text(headline.bytes));
    report_field(found, "evidence", "Evidence", value_text(evidence.bytes));
    hang_stack_show(&stack, "Stack", found);
    report_field(found, "remedy", "Remedy", value_text(remedy.bytes));
    report_break(out);
    report_field(out, NULL, "", value_text("Before the hang:"));
    buffer_free(&headline);
    buffer_free(&evidence);
    buffer_free(&remedy);
    hang_stack_free(&stack);
}
