/* The slow frames of a range, gathered by cause and ranked by the time that they cost players. */
#ifndef FRAMEWATCH_FINDINGS_H
#define FRAMEWATCH_FINDINGS_H

#include "beat.h"
#include "causes.h"

/* The share of the slow frames from which a second cause makes the verdict `mixed`. */
#define MIXED_SHARE 0.25

/* The counter that a part's time follows, or else the one that its kind of work is counted in. */
typedef struct {
    const series *counter; /* or null */
    bool follows; /* `us_per_unit` is then the slope, and otherwise the mean in the slow frames */
    double us_per_unit;
    double correlation;
    double usual;
    double when_slow;
} cost_driver;

typedef struct {
    cause cause;
    bool suspected;
    int64_t frames;
    double lost_us; /* their time past the budget */
    size_t worst_row;
    const frame_part *part; /* where the time showed most often */
    double part_us;         /* these two are medians over its frames */
    double frame_us;
    bool in_stretches; /* most of its frames follow another of them */
    beat beat;
    cost_driver driver;
    double p99_without_us; /* an estimate */
} finding;

typedef struct {
    cause cause;                /* of the whole range */
    finding items[CAUSE_COUNT]; /* the costliest first; none in a healthy range */
    size_t count;
} findings;

findings findings_gather(const causes *study);

#endif
