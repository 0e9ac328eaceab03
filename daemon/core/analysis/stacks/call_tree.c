#include "call_tree.h"

#include "alloc.h"
#include "sort.h"

/* The root is the first, and a node comes after its parent. */
typedef struct {
    call_node node;
    size_t parent;
    double usual_wait_us;
    double unsure_us;
    double heaviest_us;
    size_t first_child; /* these two are 0 for none, and link only the nodes that are kept */
    size_t next_sibling;
} branch;

typedef struct {
    const profile *samples;
    branch *branches;
    size_t count;
    numbering paths;
} tree_builder;

static size_t child_of(tree_builder *self, size_t parent, size_t place) {
    size_t key[] = {parent, self->samples->places[place].function};
    size_t index = numbering_add(&self->paths, key, sizeof key) + 1;
    if (index == self->count) {
        size_t depth = parent == 0 ? 0 : self->branches[parent].node.depth + 1;
        APPEND(self->branches, self->count,
               (branch){.node = {.depth = depth, .place = place}, .parent = parent});
    }
    return index;
}

static void add_time(branch *to, const profile_sample *sample, double us, bool is_usual) {
    if (is_usual) {
        to->node.usual_us += us;
        to->usual_wait_us += sample->is_wait ? us : 0;
    } else {
        to->node.us += us;
        to->node.wait_us += sample->is_wait ? us : 0;
        to->node.blocked_us += sample->state != SAMPLE_RUNNING ? us : 0;
        to->node.samples += sample->count;
    }
}

static void add_sample(tree_builder *self, const profile_sample *sample, double us, bool is_usual) {
    size_t at = 0;
    add_time(&self->branches[at], sample, us, is_usual);
    for (size_t depth = sample->depth; depth-- > 0;) {
        /* The calls that start every program tell nothing. */
        bool is_startup = at == 0 && profile_own_place(self->samples, sample) != NO_PLACE &&
                          !profile_function_at(self->samples, sample->places[depth])->is_own;
        if (is_startup) {
            continue;
        }
        at = child_of(self, at, sample->places[depth]);
        branch *reached = &self->branches[at];
        add_time(reached, sample, us, is_usual);
        reached->unsure_us += depth >= sample->sure_depth ? us : 0;
        if (!is_usual && us > reached->heaviest_us) {
            reached->heaviest_us = us;
            reached->node.place = sample->places[depth];
        }
    }
}

static void add_frames(tree_builder *self, const kept_frame *kept, size_t count, bool of_scripts,
                       bool is_usual) {
    for (size_t i = 0; i < count; i++) {
        for (size_t n = 0; n < kept[i].sampled->sample_count; n++) {
            const profile_sample *sample = &kept[i].sampled->samples[n];
            if (sample->is_script == of_scripts) {
                add_sample(self, sample, sample->weight_us / (double)count, is_usual);
            }
        }
    }
}

/* A parent is never shorter than its child and has a lower index, so it comes first. */
static int longest_first(const void *left, const void *right, void *branches) {
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    const call_node *one = &((branch *)branches)[a].node, *other = &((branch *)branches)[b].node;
    double one_us = fmax(one->us, one->usual_us), other_us = fmax(other->us, other->usual_us);
    return one_us != other_us ? (one_us < other_us ? 1 : -1) : (a > b) - (a < b);
}

static call_node finish(const branch *from) {
    call_node node = from->node;
    node.excess_us = fmax(0, node.us - node.wait_us - (node.usual_us - from->usual_wait_us));
    node.is_unsure = from->unsure_us > (node.us + node.usual_us) / 2;
    return node;
}

call_tree call_tree_make(const profile *samples, const kept_frame *slow, size_t slow_count,
                         const kept_frame *usual, size_t usual_count, bool of_scripts,
                         size_t most) {
    tree_builder built = {.samples = samples};
    APPEND(built.branches, built.count, (branch){.node.place = NO_PLACE});
    add_frames(&built, slow, slow_count, of_scripts, false);
    add_frames(&built, usual, usual_count, of_scripts, true);
    branch *branches = built.branches;

    size_t count = built.count - 1, kept = count < most ? count : most;
    size_t *order = alloc_zeroed(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        order[i] = i + 1;
    }
    sort_with(order, count, sizeof *order, longest_first, branches);
    for (size_t i = kept; i-- > 0;) {
        branch *parent = &branches[branches[order[i]].parent];
        branches[order[i]].next_sibling = parent->first_child;
        parent->first_child = order[i];
    }

    call_tree tree = {
        .left_out = count - kept, .whole = finish(branches), .of_scripts = of_scripts};
    for (size_t at = branches->first_child; at != 0;) {
        APPEND(tree.nodes, tree.count, finish(&branches[at]));
        size_t next = branches[at].first_child;
        for (; next == 0 && at != 0; at = branches[at].parent) {
            next = branches[at].next_sibling;
        }
        at = next;
    }
    free(order);
    free(branches);
    numbering_free(&built.paths);
    return tree;
}

void call_tree_free(call_tree *self) {
    free(self->nodes);
    *self = (call_tree){0};
}
