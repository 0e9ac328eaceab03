#include "finding_wording.h"

#include "memory_wording.h"
#include "starvation.h"
#include "wording.h"

/* Below this a counter's usual value adds nothing. */
static const double RISEN_FACTOR = 1.1;

static const struct {
    const char *subject;
    const char *remedy;
} ADVICE[CAUSE_COUNT] = {
    [CAUSE_GC] = {"garbage collection",
                  "Pool objects and reuse temporaries. Aim for single digits of allocations a "
                  "frame."},
    [CAUSE_RENDER] = {"rendering", "Batch draw calls, use atlases, and cull what is off screen."},
    [CAUSE_LOGIC] = {"game logic",
                     "Spread that work over several frames, cache its results, or run it less "
                     "often."},
    [CAUSE_PHYSICS] = {"physics",
                       "Partition space so that fewer pairs are tested, and let resting bodies "
                       "sleep."},
    [CAUSE_GPU] = {"the GPU",
                   "Lower the resolution, overdraw or shader cost. Faster CPU code will not help."},
    [CAUSE_IO] = {"loading",
                  "Load, stream and compile shaders on another thread or ahead of time. Mark real "
                  "loading screens as loading sections."},
    [CAUSE_STARVED] = {"waiting for a CPU",
                       "The game's own work fits its budget. Run less beside it on this host, give "
                       "it a core of its own or a higher priority, or raise its CPU limit."},
    [CAUSE_OTHER] = {"time in no phase",
                     "Split that time into phases (in C, fw_begin() and fw_end()), named for "
                     "what they do, such as update, physics and render."},
};

phrase finding_subject(const workload *load, const finding *found) {
    if (part_is_track(found->part) && found->cause != CAUSE_GPU) {
        return found->cause == CAUSE_RENDER ? phrase_of("the render thread")
                                            : say_part(load, found->part);
    }
    if (found->part->role == ROLE_IDLE) {
        return phrase_of("waiting");
    }
    if (found->cause == CAUSE_OTHER && found->part->series) {
        return phrase_of("the %s phase", found->part->series->name);
    }
    return phrase_of("%s", ADVICE[found->cause].subject);
}

const char *finding_remedy(const workload *load, const finding *found) {
    if (found->part->role == ROLE_IDLE) {
        return "The game's own work fits its budget, so look at what it waits for. Report the GPU "
               "and other threads as tracks, and check the frame limiter and the host's load.";
    }
    if (found->cause == CAUSE_GC && load->allocs &&
        percentile_of(load->allocs, load->set->count, 99) < 10) {
        return "The game counts few allocations, so look for those that it does not count, and for "
               "explicit calls to the collector.";
    }
    return ADVICE[found->cause].remedy;
}

static void say_collector(const causes *study, const finding *found, buffer *out) {
    memory_use use = memory_use_measure(study);
    if (found->suspected) {
        buffer_printf(out, "Frames of about %s come while the game allocates heavily.",
                      say_ms(found->frame_us).text);
        if (found->beat.exact) {
            buffer_printf(out, " They recur every %s, which scheduled work would explain too.",
                          counted(found->beat.frames, "frame", "frames").text);
        }
    } else if (study->collections.count > 0) {
        if (study->heap.shape >= HEAP_SAWTOOTH) {
            buffer_printf(out, "The heap is a %s, and the spikes land on its %s: ",
                          heap_shape_name(study->heap.shape),
                          study->heap.shape == HEAP_SAWTOOTH ? "drops" : "steps");
        }
        memory_say_collections(study, &use, out);
    } else {
        buffer_printf(out, "The collector's reported pauses add up to %s.",
                      say_seconds(use.total_pause_us).text);
    }
    buffer_add_text(out, is_known(use.usual_allocs) ? " " : "");
    memory_say_allocations(&use, out);
}

static void say_rhythm(const workload *load, const finding *found, buffer *out) {
    if (found->in_stretches) {
        buffer_add_text(out, load->always_slow ? "" : " It stays slow for stretches at a time.");
    } else if (found->beat.frames > 0) {
        buffer_printf(out, " It recurs %severy %s.", found->beat.exact ? "" : "about ",
                      counted(found->beat.frames, "frame", "frames").text);
    } else if (found->frames >= BEAT_LEAST_SIGHTINGS) {
        buffer_add_text(out, " It comes at irregular times.");
    }
}

static void say_driver(const cost_driver *driver, buffer *out) {
    static const char *const UNITS[ROLE_COUNT] = {[ROLE_DRAW_CALLS] = "per draw call",
                                                  [ROLE_ENTITIES] = "per entity",
                                                  [ROLE_PAIRS] = "per pair"};
    const char *each = UNITS[driver->counter->role];
    bool tiny = driver->us_per_unit < 0.1;
    phrase cost = phrase_of("%s %s %s", say_number(driver->us_per_unit * (tiny ? 1e3 : 1)).text,
                            tiny ? "nanoseconds" : "microseconds", each ? each : "each");
    if (driver->follows) {
        buffer_printf(out, " Its time follows %s, at %s: ", driver->counter->name, cost.text);
    } else {
        buffer_printf(out, " That comes to %s, with %s at ", cost.text, driver->counter->name);
    }
    buffer_printf(out, "%s in the slow frames", say_roughly(driver->when_slow).text);
    if (driver->when_slow > RISEN_FACTOR * driver->usual) {
        buffer_printf(out, " against the usual %s", say_roughly(driver->usual).text);
    }
    buffer_add_text(out, ".");
}

static void say_host(const frames *set, buffer *out) {
    host_totals host = host_totals_of(set, 0, set->count);
    if (is_known(host.waiting_us) && is_known(host.running_us)) {
        buffer_printf(out,
                      "The game thread ran for %s, and for %s more it was ready to run while "
                      "the host kept it waiting. ",
                      say_seconds(host.running_us).text, say_seconds(host.waiting_us).text);
    }
    if (host.throttled_us > 0) {
        buffer_printf(out, "Its cgroup was throttled at its CPU limit for %s. ",
                      say_seconds(host.throttled_us).text);
    }
    buffer_add_text(out, "Without the wait, those frames would have been on time.");
}

void finding_say_evidence(const causes *study, const finding *found, buffer *out) {
    const workload *load = &study->load;
    if (found->cause == CAUSE_GC) {
        say_collector(study, found, out);
        return;
    }
    if (found->cause == CAUSE_STARVED) {
        say_host(load->set, out);
        return;
    }
    if (found->part->series || load->has_phases || load->busy_us) {
        buffer_printf(out, "%s %s takes ", found->frames > 1 ? "In those frames" : "In that frame",
                      say_part(load, found->part).text);
    } else {
        buffer_add_text(out, found->frames > 1 ? "Those frames take " : "That frame took ");
    }
    buffer_add_text(out, say_ms(found->part_us).text);
    if (load->has_phases && !part_is_track(found->part)) {
        buffer_printf(out, " (%s of the frame)", say_share(found->part_us / found->frame_us).text);
    }
    if (!load->always_slow) {
        buffer_printf(out, ", against the usual %s", say_ms(found->part->usual_us).text);
    }
    if (part_is_track(found->part)) {
        buffer_add_text(out, ". It limits the frame: the game thread waits for it");
    }
    buffer_add_text(out, ".");
    if (found->driver.counter && (found->driver.follows || found->in_stretches)) {
        say_driver(&found->driver, out);
    }
    say_rhythm(load, found, out);
}
