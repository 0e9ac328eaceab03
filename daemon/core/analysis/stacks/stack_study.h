/* A range's samples beside its frames: which sampled frames are usual, and which samples are only
 * the wait for the next frame. Start here. */
#ifndef FRAMEWATCH_STACK_STUDY_H
#define FRAMEWATCH_STACK_STUDY_H

#include "profile.h"
#include "workload.h"

/* A game keeps a longer frame because it is long, so only those up to this are a fair sample. */
#define KEPT_BLINDLY_BUDGETS 1.1

/* A frame that has both a row and samples. */
typedef struct {
    size_t row;
    const profile_frame *sampled;
} kept_frame;

/* Borrows its workload. */
typedef struct {
    const workload *load;
    profile profile;
    kept_frame *usual; /* on time, or in a game that never is, near its median */
    size_t usual_count;
    double overworked_us; /* of running samples, in one frame */
} stack_study;

/* Costs nothing for frames without samples. `from` names the addresses. */
stack_study stack_study_make(const workload *load, source *from);
void stack_study_free(stack_study *self);

static inline bool stack_study_has_samples(const stack_study *self) {
    return self->profile.frame_count > 0;
}

/* A game also keeps a frame for running far longer than usual, though it was on time. */
bool stack_study_is_overworked(const stack_study *self, const profile_frame *sampled);

/* Those of the rows that were kept. The caller frees the array. */
kept_frame *stack_study_kept(const stack_study *self, const size_t *rows, size_t row_count,
                             size_t *count);

/* What these frames are measured against. */
typedef enum {
    AGAINST_USUAL,   /* the usual frames' samples */
    AGAINST_LENGTH,  /* too few of those were kept, so only their length is known */
    AGAINST_NOTHING, /* the game is never on time, and these frames are its ordinary ones */
} baseline_kind;

baseline_kind stack_study_baseline(const stack_study *self, const kept_frame *slow, size_t count);

#endif
