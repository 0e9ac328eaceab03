/* The scenes. Each is the healthy game with one thing done wrong. */
#ifndef FRAMEWATCH_DEMO_SCENES_H
#define FRAMEWATCH_DEMO_SCENES_H

#include <stdbool.h>
#include <stddef.h>

/* Times say how much work to make, beyond the healthy game's. None is ever reported. */
typedef struct {
    const char *name;
    const char *summary;
    double collection_ms;
    double crowd_ms;   /* collisions, at the crowd's largest */
    double scenery_ms; /* drawing, where the scenery is thickest */
    double replan_ms;  /* path finding, once in REPLAN_FRAMES */
    double slice_ms;   /* path finding fills each frame up to this */
    bool coins;
    bool pooled;
    bool leaks;
    bool render_thread;
    bool server; /* it draws nothing, and sleeps to TICKS_A_SECOND */
} scene;

enum {
    REPLAN_FRAMES = 30,
    TICKS_A_SECOND = 20,
};

/* Ends with a scene that has no name. */
extern const scene scenes[];

#endif
