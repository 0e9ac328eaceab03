/* What there is to say about one frame: in a line for a list, or in full for --frame N. */
#ifndef FRAMEWATCH_FRAME_EVIDENCE_H
#define FRAMEWATCH_FRAME_EVIDENCE_H

#include "causes.h"
#include "query.h"

#define FRAME_FLAG                                                                                 \
    { "frame", "N", "show one frame beside the usual one", 0 }

/* Appends the part with the most excess, the counters that moved and the nearest marker. */
void evidence_add(const causes *study, size_t row, const blame *found, buffer *out);
/* The cause as text shows it, with a question mark for a suspicion. */
phrase evidence_cause(const blame *found);

/* The row of the frame that --frame names. */
bool evidence_find_frame(const invocation *call, const frames *set, size_t *row, fault *error);
/* Describes the frame that --frame names, which must be among those that `asked` has loaded. */
bool evidence_show_frame(const invocation *call, const query *asked, const causes *study,
                         report *out, fault *error);

#endif
