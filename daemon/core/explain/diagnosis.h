/* All that is concluded about a range: its findings, its signs, and the remedy for each finding. */
#ifndef FRAMEWATCH_DIAGNOSIS_H
#define FRAMEWATCH_DIAGNOSIS_H

#include "sign.h"

/* Borrows its study. */
typedef struct {
    const causes *study;
    const dialect *speak;
    findings *findings;
    size_t shown; /* how many of the findings count: none, in a healthy range */
    sign_search signs;
} diagnosis;

diagnosis diagnosis_make(const causes *study, const source_info *info);
void diagnosis_free(diagnosis *self);

/* The remedy of the sign that accounts for this finding, or else its own. */
void diagnosis_say_remedy(const diagnosis *self, size_t index, buffer *out);

#endif
