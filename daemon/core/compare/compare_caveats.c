/* What else than the change under test may explain a difference between the sides. */
#include "compare_result.h"

/* A run this many times as long, in frames and in time, has probably played something else. */
static const double UNLIKE_LENGTHS = 1.5;

static bool differ_in_length(const run_group *a, const run_group *b) {
    double runs = (double)a->run_count / (double)b->run_count;
    return fabs(log((double)a->frame_count / (double)b->frame_count / runs)) >
               log(UNLIKE_LENGTHS) &&
           fabs(log(a->total_us / b->total_us / runs)) > log(UNLIKE_LENGTHS);
}

/* A time that only one side measures; null if there is none. */
static const figure *one_sided_time(const pairing *pair) {
    for (size_t at = 0; at < pair->change_count; at++) {
        const change *one = &pair->changes[at];
        topic about = one->figure->topic;
        if (!is_known(one->changed - one->base) &&
            (about == TOPIC_WORK || about == TOPIC_PHASE || about == TOPIC_TRACK)) {
            return one->figure;
        }
    }
    return NULL;
}

static void note_mixed_apps(const compare_sides *all, report *out) {
    for (size_t i = 0; i < all->cell_count; i++) {
        char *const *apps = all->cells[i].apps.items;
        if (all->cells[i].apps.count > 1) {
            report_note(out,
                        "The tags fit sessions of several apps, such as %s and %s, and these "
                        "figures mix them. Add app=NAME to the tags, or give --by app.",
                        quote(apps[0]).text, quote(apps[1]).text);
            return;
        }
    }
}

void compare_result_add_caveats(const compare_result *self, report *out) {
    note_mixed_apps(&self->all, out);
    bool device = false, budget = false, length = false;
    const figure *one_sided = NULL;
    size_t single = 0, repeated = 0;
    for (size_t i = 0; i < self->count; i++) {
        const cell_side *base = &pair_cell(self, i)->sides[0], *changed = pair_new_side(self, i);
        double other_us = fmax(base->other_budget_us, changed->other_budget_us);
        if (pairing_lacks_runs(&self->pairs[i])) {
            continue;
        }
        *(base->runs.run_count + changed->runs.run_count > 2 ? &repeated : &single) += 1;
        if (!device && (device = devices_differ(base, changed))) {
            report_note(out, "The sides ran on different devices, which may be the whole "
                             "difference. --by device compares like with like.");
        }
        if (!budget && (budget = other_us > 0)) {
            report_note(out, "The runs have different budgets, %s and %s. Hitches use the first.",
                        value_phrase(value_ms(pair_cell(self, i)->budget_us)).text,
                        value_phrase(value_ms(other_us)).text);
        }
        if (!length && (length = differ_in_length(&base->runs, &changed->runs))) {
            report_note(out, "The sides' runs differ in length, so they may not show the same "
                             "play, and the longer has more chances at a high maximum.");
        }
        if (!one_sided && (one_sided = one_sided_time(&self->pairs[i]))) {
            report_note(out,
                        "The sides do not time the same things: only one has %s. A change in "
                        "work may be hidden, or only newly measured.",
                        one_sided->name);
        }
    }
    bool is_known_for_all = self->by ? repeated > 0 : single == 0;
    report_field(out, "run_variation_known", NULL, value_flag(is_known_for_all));
    if (!is_known_for_all && single > 0) {
        report_note(out, "With one run a side, the variation between runs is unknown.");
    }
}
