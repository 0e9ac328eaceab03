#include "diagnosis_report.h"

#include "alloc.h"
#include "finding_wording.h"
#include "memory_wording.h"
#include "wording.h"

enum {
    LEAST_FRAMES = 20,      /* with fewer, P95 is the maximum */
    SHORT_RUN_FRAMES = 100, /* and with fewer than this, so is P99 */
    STRAY_FRAMES = 2,       /* among many starved frames, so few may be misjudged ones */
};
/* A finding with less of the lost time gets one line, unless it has a say in the verdict. */
static const double MINOR_SHARE = 0.1;
/* A loop that is this busy is one small change away from missing its rate. */
static const double TIGHT_BUSY_SHARE = 0.9;

typedef struct {
    double p50_us, p95_us, p99_us, max_us;
} spread;

static spread spread_of(const double *us, size_t count) {
    distribution all = {0};
    distribution_add(&all, us, count);
    spread found = {distribution_percentile(&all, 50), distribution_percentile(&all, 95),
                    distribution_percentile(&all, 99), distribution_percentile(&all, 100)};
    distribution_free(&all);
    return found;
}

static phrase pattern_sign(const pacing *judged, const spread *times) {
    phrase p50 = say_ms(times->p50_us);
    switch (judged->pattern) {
    case PATTERN_SUSTAINED:
        return phrase_of("most frames are slow. P50 is %s (%.0f FPS)", p50.text,
                         1e6 / times->p50_us);
    case PATTERN_INTERMITTENT:
        return phrase_of("P50 is fine at %s, but P95 is %s and P99 %s", p50.text,
                         say_ms(times->p95_us).text, say_ms(times->p99_us).text);
    case PATTERN_SPIKES:
        if (times->p99_us > judged->slow_us) {
            return phrase_of("P50 is fine at %s, but P99 is %s", p50.text,
                             say_ms(times->p99_us).text);
        }
        return phrase_of("P50 is fine at %s and P99 at %s, but a few frames are far over", p50.text,
                         say_ms(times->p99_us).text);
    default:
        return phrase_of("P50 is %s and P99 %s", p50.text, say_ms(times->p99_us).text);
    }
}

static void show_pattern(const workload *load, const spread *times, report *out) {
    const pacing *judged = &load->pacing;
    report_field(out, "pattern", NULL, value_text(pattern_name(judged->pattern)));
    report_say(
        out, NULL, "Pattern", "%s: %s. %s %s, with %s; the longest frame took %s.",
        pattern_name(judged->pattern), pattern_sign(judged, times).text,
        judged->vsync && judged->pattern != PATTERN_SUSTAINED ? "Frames are locked to the budget of"
                                                              : "The budget is",
        say_ms(judged->budget_us).text,
        judged->hitches > 0 ? counted(judged->hitches, "hitch", "hitches").text : "no hitches",
        say_ms(times->max_us).text);
    report_field(out, "p50_ms", NULL, value_ms(times->p50_us));
    report_field(out, "p95_ms", NULL, value_ms(times->p95_us));
    report_field(out, "p99_ms", NULL, value_ms(times->p99_us));
    report_field(out, "max_ms", NULL, value_ms(times->max_us));
    report_field(out, "vsync", NULL, value_flag(judged->vsync));
    report_field(out, "slow_frames", NULL, value_count(judged->slow_frames));
    report_field(out, "hitches", NULL, value_count(judged->hitches));
}

static void show_busy_time(const workload *load, report *out) {
    spread busy = spread_of(load->busy_us, load->set->count);
    double share = busy.p95_us / load->pacing.budget_us;
    report_say(out, NULL, "Busy", "P50 is %s and P95 %s, which is %s of the budget%s.",
               say_ms(busy.p50_us).text, say_ms(busy.p95_us).text, say_share(share).text,
               share > TIGHT_BUSY_SHARE && share <= 1 ? ": there is little headroom" : "");
}

static void add_figures(const finding *found, report *item) {
    const series *counter = found->driver.counter;
    report_field(item, "cause", NULL, value_text(cause_name(found->cause)));
    report_field(item, "suspected", NULL, value_flag(found->suspected));
    report_field(item, "frames", NULL, value_count(found->frames));
    report_field(item, "lost_ms", NULL, value_ms(rint(found->lost_us)));
    report_field(item, "phase", NULL, part_name(found->part));
    report_field(item, "phase_share", NULL,
                 value_number(found->part_us / found->frame_us, UNIT_SHARE));
    report_field(item, "period_frames", NULL,
                 found->beat.frames > 0 ? value_count(found->beat.frames) : value_unknown());
    report_field(item, "counter", NULL, value_text(counter ? counter->name : NULL));
    report_field(item, "us_per_unit", NULL,
                 value_number(counter ? found->driver.us_per_unit : UNKNOWN, UNIT_PLAIN));
    report_field(item, "estimated_p99_ms", NULL, value_ms(rint(found->p99_without_us)));
}

static phrase blame_sentence(const workload *load, const finding *found) {
    int64_t slow = load->pacing.slow_frames;
    phrase share =
        slow == 1 ? phrase_of("the one slow frame")
        : found->frames == slow
            ? phrase_of("all %s slow frames", say_number((double)slow).text)
            : phrase_of("%s of the %s slow frames", say_number((double)found->frames).text,
                        say_number((double)slow).text);
    return phrase_of("%s%s: %s %s %s, which ran %s over budget%s.", cause_name(found->cause),
                     found->suspected ? " (suspected)" : "", finding_subject(load, found).text,
                     found->suspected ? "may be behind" : "is behind", share.text,
                     say_seconds(found->lost_us).text, found->frames > 1 ? " in all" : "");
}

/* JSON has each finding whole. Text has it in the parent report, so that the labels line up. */
static void show_finding(const causes *study, const finding *found, const char *label, bool minor,
                         value_list *list, report *out) {
    const workload *load = &study->load;
    phrase summary = blame_sentence(load, found);
    const char *remedy = finding_remedy(load, found);
    buffer evidence = {0};
    finding_say_evidence(study, found, &evidence);

    report *item = report_child(out);
    add_figures(found, item);
    report_field(item, "worst_frame", NULL, value_id(load->set->number[found->worst_row]));
    report_field(item, "minor", NULL, value_flag(minor));
    report_field(item, "summary", NULL, value_text(summary.text));
    report_field(item, "evidence", NULL, value_text(evidence.bytes));
    report_field(item, "remedy", NULL, value_text(remedy));
    list_add(list, value_report(item));

    report_field(out, NULL, label, value_text(summary.text));
    if (!minor) {
        report_field(out, NULL, "Evidence", value_text(evidence.bytes));
        report_field(out, NULL, "Remedy", value_text(remedy));
    }
    buffer_free(&evidence);
}

/* Taking away time of no known kind says nothing, and rare spikes do not reach P99. */
static void show_estimate(const workload *load, const finding *top, const spread *times,
                          report *out) {
    if (top->cause != CAUSE_OTHER && times->p99_us > load->pacing.budget_us &&
        top->p99_without_us < (1 - MINOR_SHARE) * times->p99_us) {
        report_say(out, NULL, "Estimate",
                   "With that cause removed, P99 would be about %s instead of %s.",
                   say_ms(top->p99_without_us).text, say_ms(times->p99_us).text);
    }
}

/* A busy host must not crowd out what the game itself should mend. */
static bool is_minor(const findings *all, const finding *found) {
    double lost_us = 0, slow_frames = 0;
    for (size_t at = 0; at < all->count; at++) {
        const finding *each = &all->items[at];
        if (each->cause != CAUSE_STARVED || each == found || found->frames <= STRAY_FRAMES) {
            lost_us += each->lost_us;
            slow_frames += (double)each->frames;
        }
    }
    return found->lost_us < MINOR_SHARE * lost_us &&
           (double)found->frames < MIXED_SHARE * slow_frames;
}

static void show_findings(const causes *study, const findings *all, const spread *times,
                          value_list *list, report *out) {
    const workload *load = &study->load;
    if (all->cause == CAUSE_NONE) {
        report_say(out, NULL, "Cause", "none%s",
                   load->pacing.hitches > 0 ? ": hitches this rare are only listed, by 'hitches'."
                                            : "");
    } else if (all->cause != all->items[0].cause) {
        report_say(out, NULL, "Cause", "%s: %s. The costliest comes first.", cause_name(all->cause),
                   all->cause == CAUSE_MIXED ? "more than one cause is at work"
                                             : "it has the most slow frames, but not the longest");
        report_break(out);
    }
    for (size_t i = 0; i < all->count; i++) {
        const finding *found = &all->items[i];
        if (i > 0) {
            report_break(out);
        }
        const char *label = i > 0 ? "Also" : all->cause == found->cause ? "Cause" : "First";
        show_finding(study, found, label, is_minor(all, found), list, out);
        if (i == 0) {
            show_estimate(load, found, times, out);
        }
    }
}

static void show_leak(const causes *study, report *out) {
    heap_floor floor = heap_floor_judge(study);
    report_field(out, "leak", NULL, heap_floor_leak(&floor));
    if (floor.trend == FLOOR_LEAKING) {
        buffer text = {0};
        memory_say_floor(study, &floor, &text);
        report_break(out);
        report_field(out, "leak_evidence", "Leak", value_text(text.bytes));
        report_say(out, "leak_remedy", "Remedy",
                   "Find what keeps the objects: caches, listeners and lists that only grow. "
                   "Compare two heap snapshots a minute apart.");
        buffer_free(&text);
    } else {
        report_field(out, "leak_evidence", NULL, value_unknown());
        report_field(out, "leak_remedy", NULL, value_unknown());
    }
}

void diagnosis_note_blind_spots(const causes *study, report *out) {
    const workload *load = &study->load;
    if (!load->has_phases) {
        report_note(out, "With no phases, logic, rendering and physics cannot be told apart. Time "
                         "each as a phase (in C, fw_begin() and fw_end()).");
    }
    if (study->heap.blurred && !study->collections.reported && load->pacing.slow_frames > 0) {
        report_note(out, "The heap figure is coarse or refreshed only now and then, so a "
                         "collection may be missed and its pause put down to a phase. Reported "
                         "pauses, as a track named gc, would settle it.");
    }
    if (study->collections.known || study->collections.reported_pause_us) {
        return;
    }
    report_note(
        out, "%s, so collections and leaks cannot be seen%s. %s",
        study->heap.shape == HEAP_FROZEN ? "The heap figure is frozen" : "There is no heap figure",
        load->allocs ? ", and GC can only be suspected" : "",
        study->heap.shape == HEAP_ABSENT
            ? "Report it once a frame, if the runtime tells it (in C, fw_heap())."
        : load->allocs
            ? "Report the collector's pauses as a track named gc, if the runtime tells them."
            : "Count allocations (in C, fw_allocs()).");
}

void diagnosis_describe(const causes *study, report *out) {
    const workload *load = &study->load;
    size_t count = load->set->count;
    if (count < LEAST_FRAMES) {
        report_field(out, "pattern", "Pattern", value_unknown());
        report_field(out, "cause", "Cause", value_unknown());
        report_list(out, "findings", NULL);
        static const char *const UNKNOWN_KEYS[] = {
            "p50_ms",      "p95_ms",  "p99_ms", "max_ms",        "vsync",
            "slow_frames", "hitches", "leak",   "leak_evidence", "leak_remedy"};
        for (size_t i = 0; i < COUNT_OF(UNKNOWN_KEYS); i++) {
            report_field(out, UNKNOWN_KEYS[i], NULL, value_unknown());
        }
        report_note(out,
                    "Too few frames to judge: it takes %d. Record for longer, or widen the range.",
                    LEAST_FRAMES);
        out->status = EXIT_INCONCLUSIVE;
        return;
    }
    spread times = spread_of(load->set->frame_us, count);
    findings all = findings_gather(study);
    show_pattern(load, &times, out);
    if (load->busy_us) {
        show_busy_time(load, out);
    }
    report_field(out, "cause", NULL, value_text(cause_name(all.cause)));
    show_findings(study, &all, &times, report_list(out, "findings", NULL), out);
    show_leak(study, out);
    if (count < SHORT_RUN_FRAMES) {
        report_note(out, "These are too few frames to show rare spikes. Record for longer.");
    }
    diagnosis_note_blind_spots(study, out);
}
