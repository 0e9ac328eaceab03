#include "targets.h"

#include "measure.h"

#include <stdio.h>

enum {
    MOST_TARGETS = 256,
};

typedef struct {
    char what[96];
    double figure;
    double most;
} target;

static struct {
    size_t count;
    target items[MOST_TARGETS];
} * seen;

void targets_start(void) {
    seen = shared_memory(sizeof *seen);
}

static bool print_target(const target *one) {
    bool met = one->figure <= one->most;
    if (isnan(one->figure)) {
        printf("%-6s %-74s %8s\n", "NONE", one->what, "n/a");
    } else {
        printf("%-6s %-74s %8.*g, at most %.5g\n", met ? "met" : "MISSED", one->what,
               one->figure < 1000 ? 3 : 6, one->figure, one->most);
    }
    return met;
}

void target_at_most(const char *what, double figure, double most) {
    require(seen->count < MOST_TARGETS);
    target *added = &seen->items[seen->count++];
    *added = (target){.figure = figure, .most = most};
    snprintf(added->what, sizeof added->what, "%s", what);
    print_target(added);
}

bool targets_summarise(void) {
    size_t met = 0;
    printf("== Targets\n");
    for (size_t i = 0; i < seen->count; i++) {
        met += print_target(&seen->items[i]);
    }
    printf("%zu of %zu are met.\n", met, seen->count);
    return met == seen->count;
}
