#include "sizing.h"

#include "demo_os.h"
#include "world.h"

#include <math.h>

/* Long enough for the clock's grain not to matter. */
#define SHORTEST_TRIAL_MS 4.0

double cpu_ms_of(void (*work)(size_t), size_t amount) {
    double ms = INFINITY;
    for (size_t i = 0; i < 3; i++) {
        double start_ms = cpu_now_ms();
        work(amount);
        ms = fmin(ms, cpu_now_ms() - start_ms);
    }
    return ms;
}

static double amount_in_a_ms(void (*work)(size_t)) {
    for (size_t amount = 16;; amount *= 2) {
        double ms = cpu_ms_of(work, amount);
        if (ms >= SHORTEST_TRIAL_MS) {
            return (double)amount / ms;
        }
    }
}

static void test_pairs(size_t pairs) {
    world_step(bodies_for_pairs((double)pairs));
}

static void draw_sprites(size_t count) {
    draw_list list;
    world_list_sprites(&list, count);
    world_draw(&list);
}

size_t bodies_for_pairs(double pairs) {
    return (size_t)fmin(sqrt(2 * pairs) + 1, MOST_BODIES);
}

work_rates measure_rates(void) {
    return (work_rates){amount_in_a_ms(test_pairs), amount_in_a_ms(world_plan_paths),
                        amount_in_a_ms(draw_sprites)};
}
