#include "scene.h"

static const double LIVE_BYTES = 20 * MB;

frames scene_start(size_t count) {
    static const char *const PHASES[] = {"physics", "update", "render"};
    frames set = {0};
    uint64_t seed = 1;
    frames_add_rows(&set, count);
    EACH_ROW(&set) {
        set.number[row] = (int64_t)row;
        set.frame_us[row] = 0;
        for (size_t i = 0; i < 3; i++) {
            scene_add_work(&set, PHASES[i], row, (1.9 + 0.2 * random_fraction(&seed)) * MS);
        }
    }
    return set;
}

double *scene_series(frames *set, series_type type, const char *name) {
    bool is_new = !frames_find(set, type, name);
    double *values = frames_ensure_series(set, type, name)->values;
    if (is_new) {
        memset(values, 0, set->count * sizeof *values);
    }
    return values;
}

void scene_fill(frames *set, series_type type, const char *name, double amount) {
    double *values = scene_series(set, type, name);
    EACH_ROW(set) {
        values[row] = amount;
    }
}

void scene_add_work(frames *set, const char *phase, size_t row, double us) {
    scene_series(set, SERIES_PHASE, phase)[row] += rint(us);
    set->frame_us[row] += rint(us);
}

void scene_lock_to_vsync(frames *set) {
    uint64_t seed = 2;
    EACH_ROW(set) {
        double locked_us = ceil(set->frame_us[row] / BUDGET_US) * BUDGET_US;
        double jitter_us = (random_fraction(&seed) - 0.4) * 2 * MS;
        scene_add_work(set, "present", row, fmax(0, locked_us + jitter_us - set->frame_us[row]));
    }
}

void scene_allocate_in_bursts(frames *set) {
    uint64_t seed = 3;
    double *allocs = scene_series(set, SERIES_ALLOCS, "");
    EACH_ROW(set) {
        allocs[row] = row % 100 < 40 ? 750 + (double)random_below(&seed, 100) : 3;
    }
}

void scene_allocate_steadily(frames *set, double allocs) {
    double *values = scene_series(set, SERIES_ALLOCS, "");
    EACH_ROW(set) {
        values[row] = rint(allocs * (1 + 0.3 * sin((double)row / 47)));
    }
}

size_t scene_collect(frames *set, double nursery_bytes, double pause_us, bool *collected) {
    const double *allocs = scene_series(set, SERIES_ALLOCS, "");
    double *heap = scene_series(set, SERIES_HEAP, "");
    double garbage = 0;
    size_t count = 0;
    EACH_ROW(set) {
        garbage += allocs[row] * OBJECT_BYTES;
        collected[row] = garbage > nursery_bytes;
        if (collected[row]) {
            garbage -= nursery_bytes;
            scene_add_work(set, "update", row, pause_us);
            count++;
        }
        heap[row] = LIVE_BYTES + garbage;
    }
    return count;
}

causes scene_study(frames *set) {
    EACH_ROW(set) {
        set->start_us[row] = row > 0 ? set->start_us[row - 1] + (int64_t)set->frame_us[row - 1] : 0;
    }
    return causes_study(set, BUDGET_US);
}

void scene_end(frames *set, causes *study) {
    causes_free(study);
    frames_free(set);
}
