/* The sides of `compare` set against each other in pairs, and how each pair stands. */
#ifndef FRAMEWATCH_CONTEST_H
#define FRAMEWATCH_CONTEST_H

#include "compare_sides.h"
#include "comparison.h"

/* Pair i is cell i with --by, and otherwise side i + 1 against the base. */
typedef struct {
    compare_sides all;
    const char *by;
    double threshold;
    pairing *pairs;
    size_t count;
    pairing overall;
} contest;

/* Makes and judges the pairs, once the first three members are set. */
void contest_judge(contest *self);
/* Frees the sides too. */
void contest_free(contest *self);

const cell *contest_cell(const contest *self, size_t pair);
const cell_side *contest_new_side(const contest *self, size_t pair);
const char *contest_name(const contest *self, size_t pair);
bool pairing_lacks_runs(const pairing *pair);
/* Why a gate may not pass on the pair's runs; empty if it may. */
const buffer *contest_flaw(const contest *self, size_t pair);
/* Why a pair cannot be judged, in two words, with a sentence in `why`. Null if it can be. */
const char *contest_problem(const contest *self, size_t index, buffer *why);
exit_status contest_status(const contest *self, size_t index);
/* The pair that decides the verdict, and how many others stand as it does. */
size_t contest_deciding_pair(const contest *self, size_t *others);

/* Notes each way in which the sides are unlike, and sets `run_variation_known`. */
void contest_add_caveats(const contest *self, report *out);

#endif
