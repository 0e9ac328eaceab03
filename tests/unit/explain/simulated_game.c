#include "simulated_game.h"

#include "diagnosis_report.h"
#include "render.h"

static double noise(uint64_t *seed, double size) {
    return size * (random_fraction(seed) + random_fraction(seed) + random_fraction(seed) - 1.5);
}

static void put(frames *set, series_type type, const char *name, size_t row, double amount) {
    frames_ensure_series(set, type, name)->values[row] = rint(amount);
}

/* When the frame that started at `now_us` ends. `due_us` is the loop's own idea of that. */
static double end_of_frame(const simulated_game *game, double now_us, double work_us,
                           double period_us, double *due_us, uint64_t *seed) {
    double done_us = now_us + work_us, overshoot_us = 50 + 60 * random_fraction(seed);
    switch (game->keeps) {
    case BY_VSYNC:
        *due_us += period_us * fmax(1, ceil(work_us / period_us));
        return fmax(done_us,
                    *due_us + noise(seed, 0.004 * (double)(1 + game->seed % 7) * period_us));
    case BY_LIMITER:
        return work_us < period_us ? now_us + period_us + overshoot_us : done_us;
    case BY_SCHEDULE:
        *due_us += period_us;
        return done_us < *due_us ? *due_us + overshoot_us : done_us;
    case BY_POLLING:
        *due_us = fmax(*due_us + period_us, done_us - period_us);
        return done_us + 0.61 * period_us * fmax(0, ceil((*due_us - done_us) / (0.61 * period_us)));
    default:
        return done_us;
    }
}

static void record(simulated_game *game, size_t row, const simulated_frame *frame) {
    frames *set = &game->set;
    double budget_us = game->budget_us;
    double work_us = (frame->update + frame->physics + frame->render) * budget_us;
    double wait_us = fmax(0, set->frame_us[row] - work_us);
    if (game->records == WITH_TIMES_ALONE) {
        return;
    }
    put(set, SERIES_PHASE, "update", row, frame->update * budget_us);
    put(set, SERIES_PHASE, "physics", row, frame->physics * budget_us);
    put(set, SERIES_PHASE, "render", row,
        frame->render * budget_us + (game->records == WITH_WAIT_IN_RENDER ? wait_us : 0));
    put(set, SERIES_COUNTER, "entities", row, frame->entities);
    put(set, SERIES_COUNTER, "draw_calls", row, frame->draw_calls);
    put(set, SERIES_COUNTER, "physics_steps", row, frame->physics_steps);
    if (game->records == WITH_WAIT_PHASE) {
        put(set, SERIES_PHASE, "present", row, wait_us);
    } else if (game->records == WITH_BUSY_TIME) {
        put(set, SERIES_BUSY, "", row, work_us);
    }
}

void game_play(simulated_game *game) {
    static const double RATES[] = {60, 30, 120, 60, 144};
    uint64_t seed = game->seed;
    double fps = RATES[seed % 5], spread = 0.04 + 0.16 * random_fraction(&seed);
    double now_us = 0, due_us = 0, previous_us = 0;
    size_t count = (size_t)(fps * (36 + 10 * random_fraction(&seed)));
    game->budget_us = 1e6 / fps;
    game->overruns = 0;
    game->set = (frames){0};
    frames_add_rows(&game->set, count);
    for (size_t row = 0; row < count; row++) {
        simulated_frame frame = {
            .row = row,
            .progress = (double)row / (double)count,
            .time_us = now_us,
            .previous_budgets = previous_us / game->budget_us,
            .seed = &seed,
            .update = 0.18 * (1 + noise(&seed, spread)),
            .physics = 0.12 * (1 + noise(&seed, spread)),
            .render = 0.25 * (1 + noise(&seed, spread)),
            .period = 1,
            .entities = 300,
            .draw_calls = 400 + noise(&seed, 20),
            .physics_steps = 1,
        };
        if (game->fault) {
            game->fault(&frame);
        }
        double work = frame.update + frame.physics + frame.render;
        double end_us = rint(end_of_frame(game, now_us, work * game->budget_us,
                                          frame.period * game->budget_us, &due_us, &seed));
        game->overruns += work > frame.period;
        game->set.number[row] = (int64_t)row;
        game->set.start_us[row] = (int64_t)now_us;
        game->set.frame_us[row] = previous_us = end_us - now_us;
        record(game, row, &frame);
        now_us = end_us;
    }
    game->study = causes_study(&game->set, game->budget_us);
    game->told = diagnosis_make(&game->study, &(source_info){0});
}

void game_end(simulated_game *game) {
    diagnosis_free(&game->told);
    causes_free(&game->study);
    frames_free(&game->set);
}

phrase game_signs(const simulated_game *game) {
    phrase names = {{0}};
    for (size_t i = 0; i < game->told.signs.count; i++) {
        names = phrase_of("%s%s ", names.text, game->told.signs.found[i].rule->name);
    }
    return names;
}

void game_expect(const simulated_game *game, bool holds, const char *condition) {
    if (holds) {
        return;
    }
    report *out = report_new();
    buffer text = {0};
    diagnosis_describe(&game->study, &(source){0}, out);
    render_report(out, OUTPUT_TEXT, (text_style){0}, &text);
    fail_test("%s does not hold for seed %d, timekeeping %d, recording %d, %zu overruns:\n%s",
              condition, (int)game->seed, game->keeps, game->records, game->overruns,
              buffer_text(&text));
}
