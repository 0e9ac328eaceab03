/* Scores the rules on recordings with ground truth, as they are and under changes that should not
 * matter. docs/memory.md gives the method. */
#include "scene.h"

#include "capture.h"
#include "harness.h"
#include "heap_floor.h"

enum {
    SLACK_FRAMES = 2,    /* a runtime counts a collection up to this far from its fall */
    LEAST_LABELLED = 10, /* fewer slow frames give no meaningful accuracy */
    MOST_FRAMES = 4096,
};

typedef struct {
    double heap_scale;
    double time_scale;
    double noise; /* each phase of each frame varies by up to this share */
    uint64_t seed;
} distortion;

static const distortion NONE = {1, 1, 0, 0};

typedef struct {
    bool collected[MOST_FRAMES];
    char cause[MOST_FRAMES][16]; /* empty where it is not scored */
} truth;

typedef struct {
    double found, real, matched;
    double accuracy_sum, accuracy_count, worst_accuracy;
    int traces, wrong_verdicts, false_leaks, missed_leaks;
} score;

static void read_truth(const char *path, truth *known) {
    memset(known, 0, sizeof *known);
    const char *line = strchr(file_text(path), '\n') + 1;
    for (size_t row = 0; *line; row++, line = strchr(line, '\n') + 1) {
        require(row < MOST_FRAMES);
        const char *cause_cell = strchr(strchr(line, ',') + 1, ',') + 1;
        known->collected[row] = line[0] != '0';
        if (strncmp(cause_cell, "unknown", strlen("unknown")) != 0) {
            snprintf(known->cause[row], sizeof known->cause[row], "%.*s",
                     (int)strcspn(cause_cell, "\r\n"), cause_cell);
        }
    }
}

static frames read_trace(const char *path, distortion change) {
    fault error;
    frames set = {0};
    source *file = capture_open(path, NULL, &error);
    require(file && source_load(file, ALL_FRAMES, &set, &error));
    source_close(file);
    for (series *each = set.series; each < set.series + set.series_count; each++) {
        EACH_ROW(&set) {
            if (each->type == SERIES_PHASE) {
                double noise_us =
                    each->values[row] * change.noise * (2 * random_fraction(&change.seed) - 1);
                set.frame_us[row] += noise_us;
                each->values[row] = rint((each->values[row] + noise_us) * change.time_scale);
            } else if (each->type == SERIES_HEAP) {
                each->values[row] = rint(each->values[row] * change.heap_scale);
            }
        }
    }
    EACH_ROW(&set) {
        set.frame_us[row] = rint(set.frame_us[row] * change.time_scale);
        set.start_us[row] = (int64_t)((double)set.start_us[row] * change.time_scale);
    }
    return set;
}

/* Pairs each found collection with a real one, nearest first, and uses each once. */
static void score_collections(const causes *study, truth *known, score *total) {
    bool paired[MOST_FRAMES] = {false};
    total->found += (double)study->collections.count;
    EACH_ROW(study->load.set) {
        total->real += known->collected[row];
    }
    for (int step = 0; step <= 2 * SLACK_FRAMES; step++) {
        int offset = step % 2 ? -(step + 1) / 2 : step / 2;
        for (size_t i = 0; i < study->collections.count; i++) {
            int row = (int)study->collections.items[i].row + offset;
            if (!paired[i] && row >= 0 && row < MOST_FRAMES && known->collected[row]) {
                known->collected[row] = false;
                paired[i] = true;
                total->matched++;
            }
        }
    }
}

static void score_causes(const causes *study, const truth *known, score *total) {
    double labelled = 0;
    double right = 0;
    EACH_ROW(study->load.set) {
        if (known->cause[row][0]) {
            labelled++;
            right += strcmp(known->cause[row], cause_name(causes_blame(study, row).cause)) == 0;
        }
    }
    if (labelled >= LEAST_LABELLED) {
        total->accuracy_sum += right / labelled;
        total->accuracy_count++;
        total->worst_accuracy = fmin(total->worst_accuracy, right / labelled);
    }
}

static void score_trace(const char *folder, const char *entry, distortion change, score *total) {
    static truth known;
    char name[64], budget_ms[16], verdict[16], leak[8];
    require(sscanf(entry, "%63s %*s %*s %15s %15s %7s", name, budget_ms, verdict, leak) == 4);
    read_truth(formatted("%s/%s.truth.csv", folder, name), &known);
    frames set = read_trace(formatted("%s/%s.csv", folder, name), change);
    causes study = causes_study(&set, strtod(budget_ms, NULL) * MS * change.time_scale);
    score_collections(&study, &known, total);
    score_causes(&study, &known, total);

    cause found = findings_verdict(&study);
    bool leaking = heap_floor_judge(&study).trend == FLOOR_LEAKING;
    bool leaks = strcmp(leak, "yes") == 0;
    total->traces++;
    total->wrong_verdicts +=
        strcmp(found == CAUSE_NONE ? "healthy" : cause_name(found), verdict) != 0;
    total->false_leaks += leaking && !leaks;
    total->missed_leaks += leaks && !leaking;
    scene_end(&set, &study);
}

static score score_folder(const char *name, distortion change) {
    const char *folder = source_path(name);
    score total = {.worst_accuracy = 1};
    const char *entry = strchr(file_text(formatted("%s/index.tsv", folder)), '\n') + 1;
    for (; *entry; entry = strchr(entry, '\n') + 1) {
        score_trace(folder, entry, change, &total);
    }
    print_message("%d traces: precision %.3f, recall %.3f, cause %.3f (worst %.3f), wrong verdicts "
                  "%d, false leaks %d, missed leaks %d\n",
                  total.traces, total.matched / total.found, total.matched / total.real,
                  total.accuracy_sum / total.accuracy_count, total.worst_accuracy,
                  total.wrong_verdicts, total.false_leaks, total.missed_leaks);
    return total;
}

static void expect_the_targets(score total) {
    assert_true(total.matched >= 0.95 * total.found);
    assert_true(total.matched >= 0.97 * total.real);
    assert_true(total.accuracy_sum >= 0.96 * total.accuracy_count);
    assert_true(total.worst_accuracy >= 0.85);
    assert_int_equal(total.wrong_verdicts, 0);
    assert_in_range(total.false_leaks, 0, 1);
    assert_int_equal(total.missed_leaks, 0);
}

static void expect_the_same_answers(distortion change) {
    score plain = score_folder("tests/data/traces", NONE);
    score changed = score_folder("tests/data/traces", change);
    expect_the_targets(changed);
    assert_near(changed.found, plain.found, 0);
    assert_near(changed.matched, plain.matched, 0);
    assert_near(changed.accuracy_sum, plain.accuracy_sum, 0);
    assert_int_equal(changed.false_leaks, plain.false_leaks);
}

TEST(the_seventeen_traces_meet_the_targets) {
    score total = score_folder("tests/data/traces", NONE);
    assert_int_equal(total.traces, 17);
    expect_the_targets(total);
}

TEST(other_collectors_meet_the_targets) {
    score total = score_folder("tests/data/traces/more", NONE);
    assert_int_equal(total.traces, 4);
    expect_the_targets(total);
}

TEST(the_answers_survive_scaling_the_heap) {
    expect_the_same_answers((distortion){0.1, 1, 0, 0});
    expect_the_same_answers((distortion){64, 1, 0, 0});
}

TEST(the_answers_survive_scaling_all_times_with_the_budget) {
    expect_the_same_answers((distortion){1, 0.25, 0, 0});
    expect_the_same_answers((distortion){1, 6, 0, 0});
}

TEST(the_scores_survive_timing_noise) {
    for (uint64_t seed = 1; seed <= 5; seed++) {
        expect_the_targets(score_folder("tests/data/traces", (distortion){1, 1, 0.1, seed}));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_seventeen_traces_meet_the_targets),
        cmocka_unit_test(other_collectors_meet_the_targets),
        cmocka_unit_test(the_answers_survive_scaling_the_heap),
        cmocka_unit_test(the_answers_survive_scaling_all_times_with_the_budget),
        cmocka_unit_test(the_scores_survive_timing_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
