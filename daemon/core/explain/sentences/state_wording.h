/* The state of a slow frame or of a finding in words, and the advice that follows from it. */
#ifndef FRAMEWATCH_STATE_WORDING_H
#define FRAMEWATCH_STATE_WORDING_H

#include "dialect.h"
#include "findings.h"
#include "value.h"

/* For a line of evidence, such as "blocked for 49 ms, reading 6 MB from disk". Empty if unknown. */
phrase state_say_briefly(const thread_time *spent);
/* The same for a wait for a CPU. */
phrase state_say_wait(const thread_time *spent);
/* Whether that wait is long enough to change how the frame's times read. */
bool state_wait_tells(const thread_time *spent, double frame_us);

/* Appends sentences on a finding's worst frame in its state, each after a space. */
void state_say_evidence(const causes *study, const finding *found, buffer *out);
/* Gives the advice for a finding that was blocked or paging, and says whether it was one. */
bool state_say_remedy(const causes *study, const finding *found, const dialect *speak, buffer *out);

#endif
