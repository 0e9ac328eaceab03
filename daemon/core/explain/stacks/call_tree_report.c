#include "call_tree_report.h"

#include "alloc.h"
#include "call_tree.h"
#include "stack_wording.h"

enum {
    JSON_NODES = 500, /* a smaller box would hardly be a pixel wide */
    TEXT_NODES = 30,
    DEEPEST_INDENT = 24,
};

typedef struct {
    const profile *samples;
    const culprit *culprits;
    size_t culprit_count;
    bool has_slow;
    bool has_usual;
} tree_view;

/* The culprit that this node is, or null. */
static const culprit *culprit_at(const tree_view *view, const call_node *node) {
    for (size_t i = 0; i < view->culprit_count && node->excess_us > 0; i++) {
        if (view->culprits[i].outcome == CULPRIT_NAMED &&
            profile_function_at(view->samples, view->culprits[i].place) ==
                profile_function_at(view->samples, node->place)) {
            return &view->culprits[i];
        }
    }
    return NULL;
}

/* A culprit has the same line wherever it is shown. */
static size_t place_of(const tree_view *view, const call_node *node) {
    const culprit *named = culprit_at(view, node);
    return named ? named->place : node->place;
}

static value time_if(bool is_there, double us) {
    return value_ms(is_there ? rint(us) : UNKNOWN);
}

static void add_times(const tree_view *view, const call_node *node, report *out) {
    report_field(out, "ms", NULL, time_if(view->has_slow, node->us));
    report_field(out, "usual_ms", NULL, time_if(view->has_usual, node->usual_us));
    report_field(out, "excess_ms", NULL,
                 time_if(view->has_slow && view->has_usual, node->excess_us));
    report_field(out, "wait_ms", NULL, time_if(view->has_slow, node->wait_us));
    report_field(out, "blocked_ms", NULL, time_if(view->has_slow, node->blocked_us));
    report_field(out, "samples", NULL, value_count((int64_t)node->samples));
}

static void add_boxes(const tree_view *view, const call_tree *tree, report *out) {
    add_times(view, &tree->whole, out);
    value_list *boxes = report_list(out, "calls", NULL);
    for (size_t i = 0; i < tree->count; i++) {
        const call_node *node = &tree->nodes[i];
        report *box = report_child(out);
        buffer label = {0};
        stack_say_function(view->samples, node->place, &label);
        report_field(box, "depth", NULL, value_count((int64_t)node->depth));
        report_field(box, "label", NULL, value_text(buffer_text(&label)));
        stack_describe_place(view->samples, place_of(view, node), box);
        add_times(view, node, box);
        report_field(box, "own", NULL,
                     value_flag(profile_function_at(view->samples, node->place)->is_own));
        report_field(box, "unsure", NULL, value_flag(node->is_unsure));
        report_field(box, "culprit", NULL, value_flag(culprit_at(view, node) != NULL));
        list_add(boxes, value_report(box));
        buffer_free(&label);
    }
    report_field(out, "calls_left_out", NULL, value_count((int64_t)tree->left_out));
}

static void add_lines(const tree_view *view, const call_tree *tree, report *out) {
    const table_column columns[] = {
        {NULL, view->has_slow ? "took" : NULL},
        {NULL, view->has_usual ? "usually" : NULL},
        {NULL, view->has_slow && view->has_usual ? "excess" : NULL},
        {NULL, view->has_slow ? "samples" : NULL},
        {NULL, "call"},
    };
    table *rows = report_table(out, NULL, "", columns, COUNT_OF(columns));
    for (size_t i = 0; i < tree->count; i++) {
        const call_node *node = &tree->nodes[i];
        buffer call = {0};
        buffer_printf(&call, "%*s",
                      (int)(node->depth < DEEPEST_INDENT ? node->depth : DEEPEST_INDENT), "");
        if (profile_function_at(view->samples, node->place)->is_own) {
            stack_say_place(view->samples, place_of(view, node), &call);
        } else {
            stack_say_function(view->samples, node->place, &call);
        }
        buffer_printf(&call, "%s%s", node->is_unsure ? "?" : "",
                      culprit_at(view, node)                      ? "  <- culprit"
                      : node->us > 0 && node->wait_us >= node->us ? "  (the frame's wait)"
                                                                  : "");
        table_add_row(
            rows, (value[]){time_if(true, node->us), time_if(true, node->usual_us),
                            node->excess_us > 0 ? time_if(true, node->excess_us) : value_text(""),
                            value_count((int64_t)node->samples), value_text(call.bytes)});
        buffer_free(&call);
    }
    if (tree->left_out > 0) {
        report_say(out, NULL, "", "... and %s.",
                   counted((int64_t)tree->left_out, "shorter call", "shorter calls").text);
    }
}

/* A script's calls say more than its interpreter's, unless machine code is at fault. */
static bool shows_scripts(const tree_view *view, const kept_frame *kept, size_t count) {
    if (view->culprit_count > 0 && view->culprits->outcome == CULPRIT_NAMED) {
        return profile_function_at(view->samples, view->culprits->place)->module == NO_MODULE;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t n = 0; n < kept[i].sampled->sample_count; n++) {
            if (kept[i].sampled->samples[n].is_script) {
                return true;
            }
        }
    }
    return false;
}

void call_tree_describe(const stack_study *stacks, const kept_frame *slow, size_t count,
                        const culprit *culprits, size_t culprit_count, report *out) {
    bool compares = stack_study_baseline(stacks, slow, count) != AGAINST_NOTHING;
    size_t usual_count = compares ? stacks->usual_count : 0;
    tree_view view = {&stacks->profile, culprits, culprit_count, count > 0, usual_count > 0};
    bool of_scripts = count > 0 ? shows_scripts(&view, slow, count)
                                : shows_scripts(&view, stacks->usual, usual_count);
    report_field(out, "sampled_frames", NULL, value_count((int64_t)count));
    report_field(out, "usual_frames", NULL, value_count((int64_t)usual_count));
    call_tree tree = call_tree_make(view.samples, slow, count, stacks->usual, usual_count,
                                    of_scripts, JSON_NODES);
    add_boxes(&view, &tree, out);
    call_tree_free(&tree);
    tree = call_tree_make(view.samples, slow, count, stacks->usual, usual_count, of_scripts,
                          TEXT_NODES);
    report_break(out);
    add_lines(&view, &tree, out);
    call_tree_free(&tree);
}
