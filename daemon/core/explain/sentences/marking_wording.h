/* The evidence for slow frames that a concurrent collector's marking explains. */
#ifndef FRAMEWATCH_MARKING_WORDING_H
#define FRAMEWATCH_MARKING_WORDING_H

#include "buffer.h"
#include "findings.h"

/* Whether marking, and not a pause, is behind most of a finding's frames. */
bool marking_is_most_of(const causes *study, const finding *found);

/* Only for such a finding. */
void marking_say_evidence(const causes *study, const finding *found, buffer *out);

#endif
