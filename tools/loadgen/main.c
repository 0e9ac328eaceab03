/* framewatch-loadgen: plays many sessions against a daemon on this machine, then checks what it
 * stored. Its flags are parsed, and its report is written, as the commands' are. */
#include "audit.h"
#include "invocation.h"
#include "render.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_SESSIONS = 50000,
    MOST_FPS = 10000,
    MOST_SECONDS = 3600,
    MOST_FRAMES = 1000000000,
};

static const flag FLAGS[] = {
    {"sessions", "N", "how many play at once (default 100)", 0},
    {"fps", "N", "each one's frame rate (default 60)", 0},
    {"seconds", "N", "how long they play, or with --frames may take (default 10)", 0},
    {"frames", "N", "send this many each, as fast as they are acknowledged", 0},
    {"batch", "N", "the most frames in a batch (default 1000)", 0},
    {0},
};

static const command LOADGEN = {
    .name = "framewatch-loadgen",
    .operands = "URL CONSOLE",
    .details = "Sends standard frames to a daemon on this machine, then reads each session back "
               "through its console socket. The exit status is 1 if a frame was not stored as "
               "sent. FRAMEWATCH_TOKEN gives a token.",
    .example = "tcp://127.0.0.1:7420 ./console.sock",
    .least_operands = 2,
    .most_operands = 2,
    .flags = FLAGS};

static void print_usage(void) {
    flag *flags = command_flags(&LOADGEN, NULL);
    usage_print(&(program_usage){LOADGEN.name, LOADGEN.operands, LOADGEN.details, .flags = flags},
                stdout);
    free(flags);
}

static bool read_plan(const invocation *call, swarm_plan *plan, fault *error) {
    *plan = (swarm_plan){.url = call->operands[0],
                         .token = getenv("FRAMEWATCH_TOKEN"),
                         .sessions = 100,
                         .fps = 60,
                         .seconds = 10,
                         .batch_frames = 1000};
    console_address console;
    return console_address_parse(call->operands[1], &console, error) &&
           (console.is_path || fail(error, FAULT_USAGE, "the console must be a socket's path")) &&
           invocation_integer(call, "sessions", 1, MOST_SESSIONS, &plan->sessions, error) &&
           invocation_integer(call, "fps", 1, MOST_FPS, &plan->fps, error) &&
           invocation_integer(call, "seconds", 1, MOST_SECONDS, &plan->seconds, error) &&
           invocation_integer(call, "frames", 1, MOST_FRAMES, &plan->frames, error) &&
           invocation_integer(call, "batch", 1, SCRIPT_MOST_BATCH_FRAMES, &plan->batch_frames,
                              error);
}

static void describe(const swarm_plan *plan, swarm_result *result, report *out) {
    report_field(out, "sessions", "Sessions", value_count(plan->sessions));
    report_inline(out, "elapsed_s", "in", value_seconds((double)result->elapsed_us));
    report_field(out, "frames", "Frames stored as sent", value_count(result->frames));
    report_field(out, "batches", "Batches", value_count(result->batches));
    report_inline(out, "bytes", "of", value_number((double)result->bytes, UNIT_BYTES));
    report_inline(out, "retries", "retried", value_count(result->retries));
    report_field(out, "reply_p50_ms", "Reply, median",
                 value_ms(distribution_percentile(&result->reply_us, 50)));
    report_inline(out, "reply_p99_ms", "P99",
                  value_ms(distribution_percentile(&result->reply_us, 99)));
    report_inline(out, "reply_max_ms", "worst",
                  value_ms(distribution_percentile(&result->reply_us, 100)));
    report_field(out, "interval_ms", "Longest interval",
                 value_ms((double)result->longest_interval_ms * 1e3));
    report_field(out, "backlog_frames", "Worst backlog, frames",
                 value_count(result->worst_backlog_frames));
}

static bool run(const swarm_plan *plan, const char *console_path, report *out, fault *error) {
    console_client console = console_client_for(console_path);
    swarm_result result;
    bool ok = swarm_run(plan, &result, error) && audit_swarm(&console, plan, &result, error);
    if (ok) {
        describe(plan, &result, out);
    }
    swarm_result_free(&result);
    return ok;
}

int main(int argc, char **argv) {
    invocation call = {.command = &LOADGEN};
    swarm_plan plan;
    fault error;
    buffer text = {0};
    report *out = report_new();
    bool is_parsed =
        invocation_take_words(&call, (const char *const *)argv + 1, (size_t)argc - 1, &error);
    call.json = invocation_flag(&call, "json") != NULL;
    int status = EXIT_OK;
    if (argc == 1 || invocation_flag(&call, "help")) {
        print_usage();
    } else if (is_parsed && read_plan(&call, &plan, &error) &&
               run(&plan, call.operands[1], out, &error)) {
        (call.json ? render_json : render_text)(out, &text);
        fputs(buffer_text(&text), stdout);
    } else {
        (call.json ? render_json_fault : render_text_fault)(&error, &text);
        fputs(buffer_text(&text), call.json ? stdout : stderr);
        status = error.code == FAULT_USAGE ? EXIT_ERROR : EXIT_FAILED_CHECK;
    }
    buffer_free(&text);
    report_free(out);
    invocation_free(&call);
    return status;
}
