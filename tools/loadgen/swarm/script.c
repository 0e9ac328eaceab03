#include "script.h"

#include "alloc.h"

#include <string.h>

enum {
    HITCH_PERIOD_FRAMES = 600, /* each is a collection, and the heap falls there */
    BASE_HEAP_BYTES = 40000000,
    HEAP_BYTES_A_FRAME = 4096,
};

static const struct {
    wire_column_type sent_as;
    series_type stored_as;
    const char *name;
    double typical; /* a share of the budget for a phase */
} COLUMNS[] = {
    {WIRE_PHASE, SERIES_PHASE, "input", 0.02},
    {WIRE_PHASE, SERIES_PHASE, "logic", 0.2},
    {WIRE_PHASE, SERIES_PHASE, "physics", 0.15},
    {WIRE_PHASE, SERIES_PHASE, "render", 0.3},
    {WIRE_ALLOCS, SERIES_ALLOCS, "", 256},
    {WIRE_COUNTER, SERIES_COUNTER, "draw_calls", 400},
    {WIRE_HEAP, SERIES_HEAP, "", 0},
};

/* From -1 to 1, by SplitMix64's finaliser. */
static double noise(const script *self, int64_t number, size_t column) {
    uint64_t mixed = self->seed + ((uint64_t)number * 8 + column) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    return (double)((mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU >> 11) * 0x1p-52 - 1;
}

static int64_t frames_since_hitch(const script *self, int64_t number) {
    return (number + (int64_t)(self->seed % HITCH_PERIOD_FRAMES)) % HITCH_PERIOD_FRAMES;
}

static double frame_us(const script *self, int64_t number) {
    double budgets = frames_since_hitch(self, number) == 0 ? 3 : 1;
    return round((double)self->budget_us *
                 (budgets + 0.02 * noise(self, number, COUNT_OF(COLUMNS))));
}

static double value_of(const script *self, int64_t number, size_t column) {
    if (COLUMNS[column].sent_as == WIRE_HEAP) {
        return (double)(BASE_HEAP_BYTES + HEAP_BYTES_A_FRAME * frames_since_hitch(self, number));
    }
    double unit = COLUMNS[column].sent_as == WIRE_PHASE ? (double)self->budget_us : 1;
    return round(unit * COLUMNS[column].typical * (1 + 0.1 * noise(self, number, column)));
}

int64_t script_fill(const script *self, size_t count, wire_batch *batch) {
    static double times_us[SCRIPT_MOST_BATCH_FRAMES];
    static double values[COUNT_OF(COLUMNS)][SCRIPT_MOST_BATCH_FRAMES];
    static wire_column columns[COUNT_OF(COLUMNS)];
    int64_t total_us = 0;
    for (size_t row = 0; row < count; row++) {
        times_us[row] = frame_us(self, batch->first + (int64_t)row);
        total_us += (int64_t)times_us[row];
    }
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        columns[i] = (wire_column){
            COLUMNS[i].sent_as, {COLUMNS[i].name, strlen(COLUMNS[i].name)}, values[i]};
        for (size_t row = 0; row < count; row++) {
            values[i][row] = value_of(self, batch->first + (int64_t)row, i);
        }
    }
    batch->frame_count = count;
    batch->frame_us = times_us;
    batch->columns = columns;
    batch->column_count = count > 0 ? COUNT_OF(COLUMNS) : 0;
    return total_us;
}

static bool check_value(double stored, double sent, int64_t number, const char *what,
                        fault *error) {
    return stored == sent || fail(error, FAULT_STORAGE, "frame %lld has %s %.0f, not %.0f",
                                  (long long)number, what, stored, sent);
}

bool script_check(const script *self, const frames *stored, fault *error) {
    bool ok = true;
    for (size_t row = 0; ok && row < stored->count; row++) {
        int64_t number = stored->number[row];
        ok = check_value(stored->frame_us[row], frame_us(self, number), number, "frame_us", error);
    }
    for (size_t i = 0; ok && i < COUNT_OF(COLUMNS); i++) {
        const series *column = frames_find(stored, COLUMNS[i].stored_as, COLUMNS[i].name);
        const char *what =
            COLUMNS[i].name[0] ? COLUMNS[i].name : series_type_name(COLUMNS[i].stored_as);
        for (size_t row = 0; ok && row < stored->count; row++) {
            ok = check_value(column ? column->values[row] : UNKNOWN,
                             value_of(self, stored->number[row], i), stored->number[row], what,
                             error);
        }
    }
    return ok;
}
