/* Made-up games, built up column by column, whose true story a test knows. */
#ifndef FRAMEWATCH_SCENE_H
#define FRAMEWATCH_SCENE_H

#include "check.h"

#include "findings.h"

enum {
    SCENE_FRAMES = 2400,
    OBJECT_BYTES = 64
};
#define MS 1000.0
#define MB 1e6
#define BUDGET_US (1e6 / 60)

#define EACH_ROW(set) for (size_t row = 0; row < (set)->count; row++)

/* Frames of about 6 ms, in three phases of 2 ms: physics, update and render. */
frames scene_start(size_t count);
/* Finds a series, or adds it filled with zeros. */
double *scene_series(frames *set, series_type type, const char *name);
void scene_fill(frames *set, series_type type, const char *name, double amount);
/* Lengthens a phase, and the frame with it. */
void scene_add_work(frames *set, const char *phase, size_t row, double us);
/* Pads each frame to a whole number of budgets, in a phase named present. */
void scene_lock_to_vsync(frames *set);

/* Bursts of about 800 allocations a frame, with 3 in between. */
void scene_allocate_in_bursts(frames *set);
/* About `allocs` a frame, wandering slowly. */
void scene_allocate_steadily(frames *set, double allocs);
/* Runs a heap that collects in update after each `nursery_bytes` of the scene's allocations.
 * Marks those rows in `collected`, and returns how many they are. */
size_t scene_collect(frames *set, double nursery_bytes, double pause_us, bool *collected);

/* Sets the frames' start times from their lengths, and studies them. */
causes scene_study(frames *set);
void scene_end(frames *set, causes *study);

#endif
