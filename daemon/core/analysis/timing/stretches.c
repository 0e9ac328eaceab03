#include "stretches.h"

#include <assert.h>

enum {
    LEAST_STRETCH_FRAMES = 25,
    /* The median of this many is within a tenth of their spread. */
    SAMPLE_FRAMES = 401,
};

stretches stretches_cut(const workload *load) {
    size_t rows = load->set->count - load->first_play_row;
    stretches cut = {load->set, sample_size(rows / LEAST_STRETCH_FRAMES, MOST_STRETCHES), {0}};
    for (size_t i = 0; cut.count > 0 && i <= cut.count; i++) {
        cut.first_row[i] = load->first_play_row + rows * i / cut.count;
    }
    return cut;
}

double stretches_median(const stretches *cut, const double *values, size_t first, size_t end) {
    assert(first < end && end <= cut->count);
    double chosen[SAMPLE_FRAMES] = {0};
    size_t rows = cut->first_row[end] - cut->first_row[first];
    size_t count = sample_size(rows, SAMPLE_FRAMES);
    for (size_t i = 0; i < count; i++) {
        chosen[i] = values[cut->first_row[first] + sample_row(rows, SAMPLE_FRAMES, i)];
    }
    return percentile_of(chosen, count, 50);
}

double stretches_time_us(const stretches *cut, size_t index) {
    size_t row = cut->first_row[index];
    return (double)(row < cut->set->count ? cut->set->start_us[row] : frames_end_us(cut->set));
}
