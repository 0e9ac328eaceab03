/* `run`: plays a game against a private daemon, then saves or checks what it recorded.
 *
 * 1. Read the rules and flags, and open the output, so that no mistake costs a whole run.
 * 2. Start the daemon, and then the game, which finds it through FRAMEWATCH_URL.
 * 3. Wait until the game ends, the time runs out, or a signal comes. Stop whatever still runs.
 * 4. Fetch the game's longest session, stop the daemon, and save the session if asked to.
 * 5. Hand the session to `check` if there are rules, and otherwise to `stats`.
 *
 * A game that crashes or times out still gets step 4, since its frames may show why, and the first
 * failure is the one that is told. After a signal, step 4 ends by raising that signal again. */
#include "cli.h"

#include "alloc.h"
#include "capture_writer.h"
#include "cmd_check.h"
#include "gate_minimums.h"
#include "os_clock.h"
#include "os_libc.h"
#include "os_signal.h"
#include "output_file.h"
#include "private_daemon.h"
#include "query.h"
#include "session_set.h"

#include <assert.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

enum {
    POLL_MS = 50,
};

typedef struct {
    catalog handover; /* first; gives `recording` to the command that reports on it */
    const invocation *call;
    rule_list rules;
    int64_t timeout_us;
    const capture_writer *writer; /* null without --output */
    output_file output;
    source *recording;
} job;

static source *hand_over(catalog *sources, const source_name *name, const file_options *options,
                         fault *error) {
    (void)name, (void)options, (void)error;
    job *self = (job *)sources;
    source *recording = self->recording;
    self->recording = NULL;
    return recording;
}

/* Tries the range and budget flags on a recording with no frames. Whether --from is before --to
 * can depend on when the game ends, so that pair has to wait for it. */
static bool try_range_flags(job *self, fault *error) {
    if (invocation_flag(self->call, "from") && invocation_flag(self->call, "to")) {
        return true;
    }
    self->recording = source_from_frames(&(source_info){.start_unix_us = 1}, &(frames){0});
    query trial;
    bool ok = query_open(&trial, self->call, &self->handover, "last", QUERY_PLAY, error);
    query_close(&trial);
    return ok;
}

/* Everything that can be wrong with the command line is found before the game starts. */
static bool prepare(job *self, fault *error) {
    const invocation *call = self->call;
    for (size_t i = 0; i < call->flag_count; i++) {
        if (strcmp(call->flags[i].name, "check") == 0 &&
            !rule_list_add(&self->rules, call->flags[i].value, error)) {
            return false;
        }
    }
    if (!cli_read_rules(call, &self->rules, error) ||
        !gate_minimums_read(call, &(gate_minimums){0}, error) ||
        !invocation_duration(call, "timeout", &self->timeout_us, error) ||
        !try_range_flags(self, error)) {
        return false;
    }
    if (self->rules.count == 0 && invocation_flag(call, "junit")) {
        return fail(error, FAULT_USAGE, "--junit reports on rules; give --check or --rules");
    }
    const char *path = invocation_flag(call, "output");
    const capture_writer *writer = path ? capture_writer_for_path(path, error) : NULL;
    if (writer && output_file_open(&self->output, path, NULL, error)) {
        self->writer = writer;
    }
    return !path || self->writer;
}

static bool play(const job *self, const private_daemon *daemon, fault *error) {
    const invocation *call = self->call;
    const char **arguments = alloc_zeroed(call->operand_count + 1, sizeof *arguments);
    memcpy(arguments, call->operands, call->operand_count * sizeof *arguments);
    phrase url = phrase_of("FRAMEWATCH_URL=%s", daemon->url.text);
    phrase console = phrase_of("FRAMEWATCH_CONSOLE=%s", daemon->console.text);
    kept_process game;
    bool started =
        kept_process_start(&game, arguments, (char *[]){url.text, console.text, NULL}, error);
    free(arguments);
    if (!started) {
        return false;
    }
    int64_t deadline_us = monotonic_us() + self->timeout_us;
    while (!kept_process_wait(&game, POLL_MS) && !os_caught_signal() &&
           monotonic_us() < deadline_us) {
    }
    phrase name = quote(call->operands[0]);
    if (!game.has_ended) {
        kept_process_stop(&game);
        return fail(error, FAULT_LIMIT, "%s timed out: it was still running after --timeout %s",
                    name.text, value_phrase(value_seconds((double)self->timeout_us)).text);
    }
    if (game.ending.signal != 0) {
        return fail(error, FAULT_INPUT, "%s crashed with signal %d (%s)", name.text,
                    game.ending.signal, strsignal(game.ending.signal));
    }
    return game.ending.exit_status == 0 || fail(error, FAULT_INPUT, "%s failed with exit status %d",
                                                name.text, game.ending.exit_status);
}

static source *open_longest(catalog *sources, const session_set *all, fault *error) {
    assert(all->count > 0);
    const source_info *longest = all->infos;
    for (size_t i = 1; i < all->count; i++) {
        longest = all->infos[i].frame_count > longest->frame_count ? &all->infos[i] : longest;
    }
    phrase id = phrase_of("%" PRId64, longest->id);
    source *opened = sources->open(
        sources, &(source_name){NAME_ID, id.text, id.text, longest->id, NULL, 0}, NULL, error);
    if (opened) {
        /* The game is gone, so a goodbye that has not come never will. */
        opened->info.state = longest->state == STATE_ENDED ? STATE_ENDED : STATE_LOST;
    }
    if (opened && all->count > 1) {
        source_info_add_note(&opened->info, "The game made %zu sessions, and this is the longest.",
                             all->count);
    }
    return opened;
}

static bool collect(job *self, const private_daemon *daemon, fault *error) {
    cli reader = cli_new(daemon->console.text);
    reader.console.token = NULL;
    session_set all;
    if (!session_set_find(&reader.sources, NULL, SET_ANY, &all, error)) {
        return false;
    }
    if (all.count == 0) {
        fail(error, FAULT_CONNECTION,
             "%s never connected. It must open and close a client, and either leave its URL "
             "to FRAMEWATCH_URL or use the one that --listen gives.",
             quote(self->call->operands[0]).text);
    } else {
        self->recording = open_longest(&reader.sources, &all, error);
    }
    session_set_free(&all);
    return self->recording != NULL;
}

static bool save(job *self, fault *error) {
    if (!self->writer) {
        return true;
    }
    bool ok = false;
    if (self->recording) {
        frame_feed feed = frame_feed_of(self->recording);
        ok = self->writer->write(&feed, self->output.file, error);
    }
    return output_file_close(&self->output, ok, error);
}

static bool record(job *self, fault *error) {
    os_catch_signals(OS_CATCH_ENDINGS);
    private_daemon daemon;
    fault later;
    bool started = private_daemon_start(&daemon, invocation_flag(self->call, "listen"), error);
    bool ok = started && play(self, &daemon, error);
    ok = started && collect(self, &daemon, ok ? error : &later) && ok;
    private_daemon_stop(&daemon);
    const session_hang *hang =
        self->recording ? source_info_hang(&self->recording->info, ALL_FRAMES) : NULL;
    if (hang && !ok) {
        fault first = *error;
        fail(error, first.code, "%s. It had %s", first.message, hang_phrase(hang).text);
    }
    ok = save(self, ok ? error : &later) && ok;
    os_release_signals();
    if (os_caught_signal()) {
        signal(os_caught_signal(), SIG_DFL);
        raise(os_caught_signal());
    }
    return ok;
}

static bool report_on(job *self, report *out, fault *error) {
    assert(self->recording);
    invocation call = *self->call;
    call.operands = (const char *[]){"last"};
    call.operand_count = 1;
    if (self->rules.count > 0) {
        return check_operands_and(&self->rules, &call, &self->handover, out, error);
    }
    bool has_hang = source_info_hang(&self->recording->info, ALL_FRAMES) != NULL;
    bool ok = command_find("stats", error)->run(&call, &self->handover, out, error);
    out->status = has_hang ? EXIT_INCONCLUSIVE : out->status;
    return ok;
}

static bool run_game(const invocation *call, cli *self, report *out, fault *error) {
    job work = {.handover.open = hand_over, .call = call, .timeout_us = NO_TIMEOUT_US};
    bool ok = prepare(&work, error) && record(&work, error) && report_on(&work, out, error);
    if (ok && work.writer) {
        self->stdout_taken = work.output.file == stdout;
        report_break(out);
        report_field(out, "path", "Wrote", value_text(work.output.path));
    }
    source_close(work.recording);
    rule_list_free(&work.rules);
    return ok;
}

const command RUN_COMMAND = {
    .name = "run",
    .help_order = 130,
    .operands = "-- GAME [ARGUMENT]...",
    .summary = "run a game with a private daemon, then save or check its frames",
    .details =
        "Flags go before the --. The game finds the daemon through FRAMEWATCH_URL, and its "
        "output goes to standard error. With rules the result is that of 'check', and "
        "otherwise that of 'stats'. A game that fails, times out or never connects gives "
        "exit status 2, and one that exits while hung gives 3. Whatever it started is stopped.",
    .example = "run --check 'p99_ms < 20' -o run.fws --timeout 5m -- ./game --benchmark",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .shared_flags = FLAGS_RANGE | FLAGS_BUDGET | FLAGS_GATE | FLAGS_RULES,
    .flags =
        (const flag[]){
            {"check", "RULE", "a rule to check; may be repeated", 0},
            {"output", "FILE", "save the whole recording, as .fws or .csv", 'o'},
            {"timeout", "DURATION", "stop the game and fail after this long", 0},
            {"listen", "URL", "where the game connects, if not a private socket", 0},
            {0},
        },
    .run_in_cli = run_game,
};
