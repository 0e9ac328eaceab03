/* One line on standard error that says how a long job is going, and is wiped when that ends. It
 * shows only on a terminal, and only once the job has taken a while. */
#ifndef FRAMEWATCH_PROGRESS_H
#define FRAMEWATCH_PROGRESS_H

#include <stdint.h>

/* Each of these accepts null, which is what progress_begin() gives where nothing is to show. */
typedef struct progress progress;

/* The first stage is "Reading". */
progress *progress_begin(void);
/* `doing` is a constant, such as "Writing". `frames` is how many the stage has, or 0 if unknown. */
void progress_stage(progress *self, const char *doing, int64_t frames);
void progress_advance(progress *self, int64_t frames);
void progress_end(progress *self);

#endif
