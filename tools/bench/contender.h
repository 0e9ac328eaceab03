/* A way of recording the standard frame: one frame mark, four phases and three values. */
#ifndef FRAMEWATCH_CONTENDER_H
#define FRAMEWATCH_CONTENDER_H

#include <framewatch.h>
#include <time.h>

typedef struct {
    void *(*open)(const char *url);
    /* Returns the nanoseconds that the frames took. Each times itself, as a game's own loop would,
     * since reaching its cold code and state through these pointers is the benchmark's cost. */
    double (*play)(void *state, uint32_t frames);
    /* One frame that spends `work` in each phase. The floor has none. */
    void (*play_working)(void *state, void (*work)(void));
    /* Waits until the collector has every frame so far. False if any was lost. */
    bool (*settle)(void *state);
    void (*close)(void *state);
} contender;

static inline int64_t stopwatch_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* The first reading warms the clock's own code. */
static inline int64_t stopwatch_start(void) {
    stopwatch_now_ns();
    return stopwatch_now_ns();
}

static inline double stopwatch_ns(int64_t start_ns) {
    return (double)(stopwatch_now_ns() - start_ns);
}

/* Records nothing, to show what the measuring costs. */
extern const contender empty_contender;
/* Only what a frame must do: nine reads of the CPU's counter and a 64-byte store. */
extern const contender floor_contender;
extern const contender framewatch_contender;

enum {
    STANDARD_PHASES = 4,
};

/* The state of framewatch_contender. */
typedef struct {
    fw_client *fw;
    fw_id phases[STANDARD_PHASES];
    fw_id draw_calls;
    uint32_t frame;
} standard_game;

/* The three values, at the sizes that a real game has. */
typedef struct {
    double draw_calls;
    uint64_t allocs;
    uint64_t heap_bytes;
} frame_values;

static inline frame_values values_of(uint32_t frame) {
    return (frame_values){400 + frame % 64, frame % 512, 40000000 + frame % 1024 * 4096};
}

static inline void standard_values(standard_game *game) {
    fw_client *fw = game->fw;
    frame_values values = values_of(game->frame++);
    fw_set(fw, game->draw_calls, values.draw_calls);
    fw_allocs(fw, values.allocs);
    fw_heap(fw, values.heap_bytes, 64000000, 512000000);
}

#endif
