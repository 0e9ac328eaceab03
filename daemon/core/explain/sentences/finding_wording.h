/* One finding in words: what it is, and the figures behind it. */
#ifndef FRAMEWATCH_FINDING_WORDING_H
#define FRAMEWATCH_FINDING_WORDING_H

#include "findings.h"
#include "value.h"

/* One sentence, which starts with the cause's name. `slow_frames` are those of all findings. */
void finding_say_summary(const workload *load, const finding *found, int64_t slow_frames,
                         buffer *out);
void finding_say_evidence(const causes *study, const finding *found, buffer *out);

#endif
