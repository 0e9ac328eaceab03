/* The sides of `compare` set against each other in pairs, with the verdict on each. */
#ifndef FRAMEWATCH_COMPARE_RESULT_H
#define FRAMEWATCH_COMPARE_RESULT_H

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
} compare_result;

/* Makes and judges the pairs, once the first three members are set. */
void compare_result_judge(compare_result *self);
/* Frees the sides too. */
void compare_result_free(compare_result *self);

const cell *pair_cell(const compare_result *self, size_t pair);
const cell_side *pair_new_side(const compare_result *self, size_t pair);
const char *pair_name(const compare_result *self, size_t pair);
bool pairing_lacks_runs(const pairing *pair);
/* Why a gate may not pass on the pair's runs; empty if it may. */
const buffer *pair_flaw(const compare_result *self, size_t pair);
/* Why a pair cannot be judged, in two words, with a sentence in `why`. Null if it can be. */
const char *pair_problem(const compare_result *self, size_t index, buffer *why);
exit_status pair_status(const compare_result *self, size_t index);
/* The pair that decides the verdict, and how many others have the same outcome. */
size_t compare_result_deciding_pair(const compare_result *self, size_t *others);

/* Notes each way in which the sides are unlike, and sets `run_variation_known`. */
void compare_result_add_caveats(const compare_result *self, report *out);

#endif
