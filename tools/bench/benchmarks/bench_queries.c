#include "bench.h"
#include "load.h"

enum {
    FEW_FRAMES = 100000,
    MANY_FRAMES = 1000000,
    ROUNDS = 9,
};

/* A recorded trace, repeated to this length. */
static const char *write_frames(const char *trace, int count) {
    const char *path = scratch_path(formatted("%d.csv", count));
    const char *first_row = strchr(trace, '\n') + 1;
    FILE *file = fopen(path, "w");
    require(file);
    const char *line = trace;
    for (int i = 0; i <= count; i++) {
        size_t length = strcspn(line, "\n") + 1;
        require(fwrite(line, 1, length, file) == length);
        line = line[length] ? line + length : first_row;
    }
    require(fclose(file) == 0);
    return path;
}

static const char *import_frames(const test_daemon *daemon, const char *trace, int count) {
    json_t *imported = cli_json(daemon, ARGS("import", write_frames(trace, count)));
    return formatted("%.0f", number_at(imported, "id"));
}

typedef struct {
    const char *title;
    const char *command;
    const char *budget_ms;
} question;

static const question QUESTIONS[] = {
    {"stats", "stats", "8.333"},
    {"diagnose, 4% of the frames slow", "diagnose", "8.333"},
    {"diagnose, every frame slow", "diagnose", "1"},
};

static double answer_ms(const test_daemon *daemon, const question *asked, const char *id) {
    return console_ms(daemon, ARGS(asked->command, id, "--budget-ms", asked->budget_ms, "--json"));
}

void bench_queries(void) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    const char *trace = file_text(source_path("tests/data/traces/java-serial_mixed.csv"));
    const char *few = import_frames(&daemon, trace, FEW_FRAMES);
    const char *many = import_frames(&daemon, trace, MANY_FRAMES);
    for (const question *each = QUESTIONS; each < QUESTIONS + COUNT_OF(QUESTIONS); each++) {
        double few_ms[ROUNDS], many_ms[ROUNDS];
        for (size_t i = 0; i < ROUNDS; i++) {
            few_ms[i] = answer_ms(&daemon, each, few);
            many_ms[i] = answer_ms(&daemon, each, many);
        }
        print_spread(formatted("%s: 100,000 frames, ms", each->title), spread_of(few_ms, ROUNDS));
        print_spread(formatted("%s: a million, ms", each->title), spread_of(many_ms, ROUNDS));
        target_at_most(formatted("%s: ten times the frames, times the time", each->title),
                       spread_of_ratios(many_ms, few_ms, ROUNDS).median, 12);
    }
    daemon_stop(&daemon, SIGTERM);
}
