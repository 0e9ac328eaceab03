/* A way of recording the standard frame: one frame mark, four phases and three values. */
#ifndef FRAMEWATCH_CONTENDER_H
#define FRAMEWATCH_CONTENDER_H

#include <framewatch.h>

typedef struct {
    void *(*open)(const char *url);
    /* The timed part. */
    void (*play)(void *state, uint32_t frames);
    /* Waits until the collector has every frame so far. False if any was lost. */
    bool (*settle)(void *state);
    void (*close)(void *state);
} contender;

/* The least that any profiler can do: nine reads of the CPU's counter and a 64-byte store. */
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
static inline void standard_values(standard_game *game) {
    uint32_t frame = game->frame++;
    fw_set(game->fw, game->draw_calls, 400 + frame % 64);
    fw_allocs(game->fw, frame % 512);
    fw_heap(game->fw, 40000000 + frame % 1024 * 4096, 64000000, 512000000);
}

#endif
