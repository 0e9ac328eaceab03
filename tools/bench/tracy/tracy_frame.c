/* The standard frame in Tracy's C interface. */
#include "contender.h"

#include <stdlib.h>
#include <tracy/TracyC.h>
#include <unistd.h>

enum {
    /* Tracy has no flush. Its thread empties the queue every 10 ms. */
    DRAIN_US = 25000,
    CONNECTING_DRAINS = 400,
};

static const struct ___tracy_source_location_data PHASES[STANDARD_PHASES] = {
    {"input", "play", __FILE__, __LINE__, 0},
    {"physics", "play", __FILE__, __LINE__, 0},
    {"update", "play", __FILE__, __LINE__, 0},
    {"render", "play", __FILE__, __LINE__, 0},
};

static void *open_game(const char *url) {
    (void)url;
    for (int i = 0; i < CONNECTING_DRAINS && !TracyCIsConnected; i++) {
        usleep(DRAIN_US);
    }
    uint32_t *frame = calloc(1, sizeof *frame);
    if (!frame) {
        abort();
    }
    return frame;
}

static inline void plot_values(uint32_t *frame) {
    frame_values values = values_of((*frame)++);
    TracyCPlot("draw_calls", values.draw_calls);
    TracyCPlotI("allocs", (int64_t)values.allocs);
    TracyCPlotI("heap", (int64_t)values.heap_bytes);
}

static double play(void *state, uint32_t frames) {
    uint32_t frame = *(uint32_t *)state;
    int64_t start_ns = stopwatch_start();
    for (uint32_t i = 0; i < frames; i++) {
        TracyCFrameMark;
        TracyCZoneEnd(___tracy_emit_zone_begin(&PHASES[0], 1));
        TracyCZoneEnd(___tracy_emit_zone_begin(&PHASES[1], 1));
        TracyCZoneEnd(___tracy_emit_zone_begin(&PHASES[2], 1));
        TracyCZoneEnd(___tracy_emit_zone_begin(&PHASES[3], 1));
        plot_values(&frame);
    }
    double took_ns = stopwatch_ns(start_ns);
    *(uint32_t *)state = frame;
    return took_ns;
}

static void play_working(void *state, void (*work)(void)) {
    TracyCFrameMark;
    for (size_t i = 0; i < STANDARD_PHASES; i++) {
        TracyCZoneCtx zone = ___tracy_emit_zone_begin(&PHASES[i], 1);
        work();
        TracyCZoneEnd(zone);
    }
    plot_values(state);
}

/* Its queue has no bound, so while it is connected it loses nothing. */
static bool settle(void *state) {
    (void)state;
    usleep(DRAIN_US);
    return TracyCIsConnected;
}

const contender tracy_frame_contender = {open_game, play, play_working, settle, free};
