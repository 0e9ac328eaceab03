#include "tally.h"

#include <assert.h>

static bool is_same(const kept_sample *one, const kept_sample *other) {
    return one->state == other->state && one->phase == other->phase && one->depth == other->depth &&
           one->unsure_count == other->unsure_count &&
           memcmp(one->calls, other->calls, one->depth * sizeof *one->calls) == 0;
}

void fwi_tally_add(kept_samples *tally, const kept_sample *sample, uint64_t *dice) {
    assert(sample->weight_ns > 0 && sample->count > 0);
    kept_sample *place = tally->items, *lightest = place, *end = place + tally->count;
    size_t of_its_kind = 0;
    for (; place < end && !is_same(place, sample); place++) {
        if (is_script_sample(place) == is_script_sample(sample)) {
            lightest =
                of_its_kind++ == 0 || place->weight_ns < lightest->weight_ns ? place : lightest;
        }
    }
    if (place == end &&
        of_its_kind < (is_script_sample(sample) ? KEPT_SCRIPT_SAMPLES : KEPT_FRAME_SAMPLES)) {
        tally->items[tally->count++] = *sample;
        return;
    }
    bool shares = place == end;
    place = shares ? lightest : place;
    uint64_t weight_ns = place->weight_ns + sample->weight_ns;
    uint32_t count = place->count + sample->count;
    if (shares && roll_below(dice, weight_ns) < sample->weight_ns) {
        *place = *sample;
    }
    place->weight_ns = weight_ns;
    place->count = count;
}
