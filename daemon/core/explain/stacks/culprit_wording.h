/* A culprit in words: in a finding, and in a hitch's line of evidence. */
#ifndef FRAMEWATCH_CULPRIT_WORDING_H
#define FRAMEWATCH_CULPRIT_WORDING_H

#include "culprit.h"
#include "dialect.h"
#include "report.h"

/* The `culprit` of JSON; unknown unless it is named. */
value culprit_value(const culprit_search *search, const culprit *found, report *parent);

/* "take_save_lock (save.c:31), blocked on a lock". It must be named. */
void culprit_say(const culprit_search *search, const culprit *found, buffer *out);

/* The same and a semicolon, to start a hitch's evidence. Nothing unless it is named. */
void culprit_lead_evidence(const culprit_search *search, const culprit *found, buffer *out);
/* What a frame's samples say that it was blocked on, or else what its counters say; or null. */
const char *culprit_blocked_on(const culprit *found, const thread_time *spent);

/* What is said of a finding. The caller fills in what can be said without samples. */
typedef struct {
    buffer headline;
    buffer evidence;
    buffer remedy;
    bool keeps_remedy; /* a sign gave it */
    /* Text has these two lines above the evidence. They are empty unless a culprit is named. */
    buffer culprit_evidence;
    buffer path;
} finding_words;

void finding_words_free(finding_words *self);

/* Rewrites the words around the finding's culprit, or adds why there is none. Adds `culprit` and
 * `culprits` to `item`. `slow_frames` are those of all findings. */
void culprit_retell(culprit_search *search, const finding *found, int64_t slow_frames,
                    const dialect *speak, finding_words *said, report *item);

#endif
