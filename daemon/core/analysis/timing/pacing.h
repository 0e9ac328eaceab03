/* Frame times against their budget: what kind of loop made them, and so which are slow, which are
 * hitches, and their pattern. Every command, alert and metric takes those from here. */
#ifndef FRAMEWATCH_PACING_H
#define FRAMEWATCH_PACING_H

#include "distribution.h"
#include "frames.h"

/* A hitch is long enough to miss a refresh by a visible margin. No loop has a lower limit. */
#define HITCH_BUDGETS 1.5
/* Nor has any loop a higher limit than this, however uneven it is. */
#define SURE_HITCH_BUDGETS 3

typedef enum {
    PATTERN_HEALTHY,
    PATTERN_SPIKES,
    PATTERN_INTERMITTENT,
    PATTERN_SUSTAINED,
} pattern;

typedef enum {
    LOOP_FREE,   /* nothing holds it to the budget, or it is steadily late */
    LOOP_LOCKED, /* vsync or a limiter holds it to the budget */
    LOOP_UNEVEN, /* it keeps its rate, with long frames that short ones make up for */
} loop_kind;

typedef struct {
    double budget_us;
    loop_kind loop;
    double slow_us;       /* a frame above this is slow */
    double slow_work_us;  /* so is one whose work is; infinite where the work holds the wait too */
    double hitch_us;      /* a frame above this is a hitch */
    double usual_long_us; /* an uneven loop's long frame */
    int64_t slow_frames;  /* these two count start-up too */
    int64_t hitches;
    int64_t overworked_frames; /* the slow frames that only their work makes slow */
    int64_t startup_end;       /* frames numbered below this are start-up, which is in no pattern */
    pattern pattern;
} pacing;

enum {
    MOST_STARTUP_FRAMES = 64
};

/* What the order of the frames and their work add to their distribution. It is gathered a block at
 * a time, so that a session of any length is judged alike. Start with only the budget set. */
typedef struct {
    double budget_us;
    distribution overworked_us; /* the frames whose work was over budget */
    int64_t with_work;          /* frames whose work is known */
    int64_t with_wait;          /* those of them that also waited */

    /* The ordinary frames, in groups that follow each other. */
    distribution group_mean_us;
    distribution group_longest_us;
    struct {
        int count;
        double sum_us;
        double longest_us;
    } group;
    double ordinary_count;
    struct {
        double count, sum_us, squares, products;
    } pairs; /* of neighbours whose work fitted */
    double previous_us;
    double overrun_us;  /* the time past the budget of those whose work was over it */
    int64_t long_count; /* the others that are clearly over budget */
    bool catching_up;

    /* The session's first frames, by number. */
    double first_us[MOST_STARTUP_FRAMES];
    bool first_overworked[MOST_STARTUP_FRAMES];
} pacing_record;

/* The work that is vouched for in each row: its busy time, or else its phases that are not idle.
 * The caller frees it. Null if the frames have neither. */
double *pacing_work_us(const frames *set);

/* `work_us` is from pacing_work_us(). */
void pacing_record_add(pacing_record *self, const frames *block, const double *work_us);
void pacing_record_free(pacing_record *self);

/* `frame_us` holds the frames that the record does. */
pacing pacing_judge(const pacing_record *record, const distribution *frame_us);
/* The same in one step, for frames that are all at hand. */
pacing pacing_of_frames(const frames *set, double budget_us);

const char *pattern_name(pattern which);

#endif
