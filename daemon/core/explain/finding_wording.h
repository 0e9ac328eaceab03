/* One finding in words: what it is, the figures behind it, and what to do. */
#ifndef FRAMEWATCH_FINDING_WORDING_H
#define FRAMEWATCH_FINDING_WORDING_H

#include "findings.h"
#include "value.h"

/* The subject of a sentence, such as "garbage collection". */
phrase finding_subject(const workload *load, const finding *found);
void finding_say_evidence(const causes *study, const finding *found, buffer *out);
const char *finding_remedy(const workload *load, const finding *found);

#endif
