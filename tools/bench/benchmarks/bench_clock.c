#include "bench.h"

#include <framewatch.h>

enum {
    FRAMES = 300,
    FIRST_FRAMES = 3,
};

static double error_percent(double stored_ms, double real_ms) {
    return fabs(stored_ms - real_ms) / real_ms * 100;
}

/* The first frames are flushed as they end, so they are timed with the least calibration. */
static void play(const char *url, double *marks_ns) {
    fw_client *fw = fw_open(&(fw_options){.app = "bench", .url = url});
    for (size_t i = 0; i <= FRAMES; i++) {
        clock_ns(CLOCK_MONOTONIC); /* so that the clock's own code is not cold */
        marks_ns[i] = clock_ns(CLOCK_MONOTONIC);
        fw_frame(fw);
        if (i <= FIRST_FRAMES) {
            fw_flush(fw, 0);
        }
        sleep_until_ns(marks_ns[i] + 1e9 / 60);
    }
    fw_close(fw);
}

void bench_clock(void) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    double marks_ns[FRAMES + 1], errors[FRAMES], total_ms = 0;
    play(daemon.ipc_url, marks_ns);
    json_t *frames = array_at(cli_json(&daemon, ARGS("frames", "last")), "frames");
    require(json_array_size(frames) == FRAMES);
    for (size_t i = 0; i < FRAMES; i++) {
        double stored_ms = number_at(json_array_get(frames, i), "ms");
        errors[i] = error_percent(stored_ms, (marks_ns[i + 1] - marks_ns[i]) / 1e6);
        total_ms += stored_ms;
    }
    printf("error of one frame, %%: median %.4f, max %.4f\n", spread_of(errors, FRAMES).median,
           spread_of(errors, FRAMES).max);
    target_at_most("clock: worst error of the first three frames, %",
                   spread_of(errors, FIRST_FRAMES).max, 0.1);
    target_at_most("clock: error over the run, %",
                   error_percent(total_ms, (marks_ns[FRAMES] - marks_ns[0]) / 1e6), 0.1);
    daemon_stop(&daemon, SIGTERM);
}
