/* Where a hung thread was, for a diagnosis and for an alert. */
#ifndef FRAMEWATCH_HANG_STACK_H
#define FRAMEWATCH_HANG_STACK_H

#include "dialect.h"
#include "profile.h"
#include "report.h"
#include "thread_state.h"

typedef struct {
    profile samples;
    const profile_sample *typical; /* null if the hang has no samples */
    sample_state state;            /* in most of them; SAMPLE_STATES if there are none */
} hang_stack;

/* `names` may be null. */
hang_stack hang_stack_read(const source_info *info, source *names);
void hang_stack_free(hang_stack *self);

/* "blocked on a lock in take_save_lock (save.c:31)", or "spinning in ...". It needs samples. */
void hang_stack_say(const hang_stack *self, buffer *out);
/* What to do. `general` is the advice for this state where the place is not known. */
void hang_stack_say_remedy(const hang_stack *self, thread_state state, const char *general,
                           const dialect *speak, buffer *out);
/* The calls for JSON, innermost first; unknown without samples. */
value hang_stack_value(const hang_stack *self, report *parent);
/* The innermost calls for text, a line each. */
void hang_stack_show(const hang_stack *self, const char *label, report *out);

#endif
