/* What the files of culprit.h share. */
#ifndef FRAMEWATCH_CULPRIT_SEARCH_H
#define FRAMEWATCH_CULPRIT_SEARCH_H

#include "culprit.h"

struct culprit_search {
    const causes *study;
    stack_study stacks;
    time_sums *usual_by_filter; /* each is made when it is first needed */
    double *votes;              /* scratch, one for each function; zero between uses */

    /* The frames that were last weighed. */
    const kept_frame *kept;
    size_t kept_count;
    sample_filter filter;
    baseline_kind baseline;
    time_sums slow;
    const time_sums *usual;
    double excess_us; /* of all their samples, in one frame */
};

/* Whether a function of the frame thread can be at fault for such frames. */
bool culprit_is_possible(cause which, const frame_part *part);
/* The samples of one kind that fell in this part of the frame. */
sample_filter culprit_filter(const culprit_search *self, const frame_part *part, bool of_scripts);

/* Weighs frames against the usual. The functions below are about those frames. */
void culprit_weigh(culprit_search *self, const kept_frame *kept, size_t count,
                   sample_filter filter);
double culprit_excess_us(const culprit_search *self, size_t function);
/* The deepest function of the game's own with most of the excess, however few its samples are. */
size_t culprit_leader(culprit_search *self);
/* Names `function` if the samples are enough. It may be NO_FUNCTION. */
culprit culprit_judge(culprit_search *self, size_t function);

#endif
