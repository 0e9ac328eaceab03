#include "recordings.h"

#include <stdio.h>

const char *record(recording how) {
    static uint64_t made;
    uint64_t seed = ++made;
    const char *path = scratch_path(formatted("run%d.csv", (int)made));
    FILE *file = fopen(path, "w");
    require(file);
    fprintf(file, "frame,frame_ms,update_ms,%s_ms,draw_calls,section,busy_ms\n",
            how.render_name ? how.render_name : "render");
    int count = how.frames ? how.frames : 1200;
    for (int row = 0; row < count; row++) {
        bool is_boss = row >= count / 2;
        double update = (2.8 + 0.4 * random_fraction(&seed)) * (1 + how.slowdown);
        double render = (3.8 + 0.4 * random_fraction(&seed)) * (1 + how.slowdown) + how.render_ms;
        render *= is_boss && how.slow_boss ? 2 : 1;
        fprintf(file, "%d,%.3f,%.3f,%.3f,%d,%s,%s\n", row + (how.drops && is_boss ? 10 : 0),
                how.vsync ? 16.6 + 0.1 * random_fraction(&seed) : update + render, update, render,
                how.render_ms > 0 ? 400 : 200, is_boss ? "boss" : "town",
                how.busy ? formatted("%.3f", update + render) : "");
    }
    require(fclose(file) == 0);
    return path;
}

json_t *verdict_json(const test_daemon *daemon, int status, const char *const *arguments) {
    static json_t *kept;
    const char *line[32] = {"--json"};
    for (size_t i = 0; arguments[i]; i++) {
        line[i + 1] = arguments[i];
    }
    run_result run = cli(daemon, line);
    json_t *reply = json_loads(run.out, 0, NULL);
    if (run.status != status || !reply) {
        fail_test("the exit status is %d, not %d:\n%s%s", run.status, status, run.out, run.err);
    }
    kept = kept ? kept : json_array();
    json_array_append_new(kept, reply);
    return reply;
}

json_t *named(const json_t *reply, const char *list, const char *name) {
    json_t *items = array_at(reply, list);
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (strcmp(text_at(json_array_get(items, i), "name"), name) == 0) {
            return json_array_get(items, i);
        }
    }
    fail_test("%s has no %s", list, name);
}
