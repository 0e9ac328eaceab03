/* A call tree as a table for text, and as the boxes of a flame graph for JSON. */
#ifndef FRAMEWATCH_CALL_TREE_REPORT_H
#define FRAMEWATCH_CALL_TREE_REPORT_H

#include "culprit.h"
#include "report.h"

/* The tree of these kept frames beside the usual frame's. With none it is the usual frame's alone.
 * The culprits, if any are named, are marked. */
void call_tree_describe(const stack_study *stacks, const kept_frame *slow, size_t count,
                        const culprit *culprits, size_t culprit_count, report *out);

#endif
