#include "race.h"

enum {
    MOST_RUNNERS = 8,
    BURST_FRAMES = 4000,
    BURSTS = 250, /* a million frames */
    PACED_FRAMES = 3000,
};

static double samples[MOST_RUNNERS][PACED_FRAMES];

static void settle(const runner *one) {
    if (!one->may_drop && !one->way->settle(one->state)) {
        fail_test("%s lost frames, so the run does not count", one->name);
    }
}

static double time_frames(const runner *one, uint32_t frames) {
    return one->way->play(one->state, frames) / frames;
}

static void summarise(runner *runners, size_t count, size_t rounds, const char *title) {
    printf("%-24s %8s %17s %8s %8s %8s  %s\n", title, "median", "P25 to P75", "mean", "P99.9",
           "max", "times the first");
    for (size_t i = 0; i < count; i++) {
        spread ns = runners[i].ns = spread_of(samples[i], rounds);
        spread ratio = runners[i].ratio = spread_of_ratios(samples[i], samples[0], rounds);
        printf("  %-22s %8.1f %7.1f to %6.1f %8.1f %8.0f %8.0f  %.2f (%.2f to %.2f)\n",
               runners[i].name, ns.median, ns.p25, ns.p75, ns.mean, ns.p999, ns.max, ratio.median,
               ratio.p25, ratio.p75);
    }
}

/* Each round starts with the next runner, so none always follows the same one. */
void race_hot(runner *runners, size_t count) {
    require(count <= MOST_RUNNERS);
    for (size_t burst = 0; burst < BURSTS; burst++) {
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = (burst + turn) % count;
            /* The frame that spans the pause between bursts is a slow one, and is not the measure.
             */
            time_frames(&runners[i], 1);
            samples[i][burst] = time_frames(&runners[i], BURST_FRAMES);
        }
        for (size_t i = 0; i < count; i++) {
            settle(&runners[i]);
        }
    }
    summarise(runners, count, BURSTS, "hot loop, ns a frame");
}

void race_paced(runner *runners, size_t count) {
    require(count <= MOST_RUNNERS);
    double due_ns = clock_ns(CLOCK_MONOTONIC);
    for (size_t frame = 0; frame < PACED_FRAMES; frame++) {
        for (size_t i = 0; i < count; i++) {
            due_ns += 1e9 / 60 / (double)count;
            sleep_until_ns(due_ns);
            samples[i][frame] = time_frames(&runners[i], 1);
        }
    }
    for (size_t i = 0; i < count; i++) {
        settle(&runners[i]);
    }
    summarise(runners, count, PACED_FRAMES, "at 60 FPS, ns a frame");
}
