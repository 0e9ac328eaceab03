/* The calls of some frames as a tree, with each call's time beside its time in a usual frame. */
#ifndef FRAMEWATCH_CALL_TREE_H
#define FRAMEWATCH_CALL_TREE_H

#include "stack_study.h"

/* One function, as called by one path. Times are means a frame, and include what it called. */
typedef struct {
    size_t depth; /* 0 for an outermost call */
    size_t place; /* the line of its heaviest sample */
    double us;
    double usual_us;
    double wait_us;    /* the part of `us` that was the wait for the next frame */
    double blocked_us; /* the part of `us` in which the thread was not running */
    double excess_us;  /* over the usual, without that wait; not negative */
    double samples;
    bool is_unsure; /* it was a guessed caller in most of its time */
} call_node;

typedef struct {
    call_node *nodes; /* each is followed by what it called, the longest first */
    size_t count;
    size_t left_out; /* nodes too small to keep */
    call_node whole; /* all the samples */
    bool of_scripts;
} call_tree;

/* Keeps the `most` longest nodes. `usual` may be empty, and so may `slow`. */
call_tree call_tree_make(const profile *samples, const kept_frame *slow, size_t slow_count,
                         const kept_frame *usual, size_t usual_count, bool of_scripts, size_t most);
void call_tree_free(call_tree *self);

#endif
