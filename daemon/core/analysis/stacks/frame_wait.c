/* A frame that misses a refresh by 1 ms then waits 16 ms for the next. That wait has most of the
 * frame's excess, and is only a result of it.
 *
 * 1. A sample in an idle phase is the wait. If the usual frames have such samples, that is all.
 * 2. Otherwise the wait is found in the usual frames. It is the place where they block longest, and
 *    any function named for waiting in which they spin. Either must take a tenth of their time.
 * 3. In a game that is never on time, more than a budget of waiting may be the very fault. It is
 *    then the wait only if the function that waits is named for pacing frames.
 *
 * A place is known by its callers too. So a sleep_ms() that the limiter calls is the wait, and the
 * same function called from a retry loop is not. A limiter that spins under another name is taken
 * for work. */
#include "frame_wait.h"

#include "alloc.h"

#include <string.h>

enum {
    SITE_CALLS = 3, /* enough to see past a wrapper or two */
};
static const double LEAST_WAIT_SHARE = 0.1;
static const char WAITING_WORDS[] =
    "wait sleep delay idle limit limiter pace throttle vsync vblank swap present flip ";

static const char PACING_WORDS[] =
    "limit limiter pace throttle vsync vblank swap present flip frame tick fps rate ";

typedef struct {
    size_t calls[SITE_CALLS];
    size_t is_blocked;
    size_t is_script;
} wait_site;

/* False for a sample that cannot be a wait. */
static bool site_of(const profile *samples, const bool *is_named_for_waiting,
                    const profile_sample *sample, wait_site *site) {
    *site =
        (wait_site){.is_blocked = sample->state != SAMPLE_RUNNING, .is_script = sample->is_script};
    size_t depth = 0, count = 0;
    if (!site->is_blocked) {
        while (depth < sample->depth &&
               !is_named_for_waiting[samples->places[sample->places[depth]].function]) {
            depth++;
        }
        if (depth == sample->depth) {
            return false;
        }
        site->calls[count++] = samples->places[sample->places[depth++]].function + 1;
    }
    for (; depth < sample->depth && count < SITE_CALLS; depth++) {
        if (profile_function_at(samples, sample->places[depth])->is_own) {
            site->calls[count++] = sample->places[depth] + 1;
        }
    }
    /* With none of the game's calls, one kind of blocking is still told from another. */
    site->is_blocked = count == 0 ? sample->state : site->is_blocked;
    return true;
}

/* Whether the usual frames have any such sample. */
static bool mark_idle_phases(stack_study *study) {
    profile *samples = &study->profile;
    bool *is_idle = alloc_zeroed(samples->phase_count, sizeof *is_idle);
    for (size_t phase = NO_PHASE + 1; phase < samples->phase_count; phase++) {
        const series *timed = frames_find(study->load->set, SERIES_PHASE, samples->phases[phase]);
        is_idle[phase] = timed && timed->role == ROLE_IDLE;
    }
    for (size_t i = 0; i < samples->frame_count; i++) {
        for (size_t n = 0; n < samples->frames[i].sample_count; n++) {
            profile_sample *sample = &samples->frames[i].samples[n];
            sample->is_wait = is_idle[sample->phase];
        }
    }
    free(is_idle);
    for (size_t i = 0; i < study->usual_count; i++) {
        for (size_t n = 0; n < study->usual[i].sampled->sample_count; n++) {
            if (study->usual[i].sampled->samples[n].is_wait) {
                return true;
            }
        }
    }
    return false;
}

typedef struct {
    wait_site site;
    double usual_us; /* in one frame */
    bool is_named_for_pacing;
} usual_site;

/* Looks from the innermost call out to the game's own. */
static bool is_named_for_pacing(const profile *samples, const profile_sample *sample) {
    bool is_named = false, is_past = false;
    for (size_t depth = 0; depth < sample->depth && !is_named && !is_past; depth++) {
        const profile_function *function = profile_function_at(samples, sample->places[depth]);
        is_named = function->name && series_name_has_word(function->name, PACING_WORDS);
        is_past = function->is_own;
    }
    return is_named;
}

static usual_site *list_usual_sites(const stack_study *study, const bool *is_named_for_waiting,
                                    numbering *numbers) {
    usual_site *sites = NULL;
    size_t count = 0;
    for (size_t i = 0; i < study->usual_count; i++) {
        for (size_t n = 0; n < study->usual[i].sampled->sample_count; n++) {
            const profile_sample *sample = &study->usual[i].sampled->samples[n];
            wait_site site;
            if (site_of(&study->profile, is_named_for_waiting, sample, &site)) {
                size_t number = numbering_add(numbers, &site, sizeof site);
                if (number >= count) {
                    APPEND(sites, count,
                           (usual_site){site, 0, is_named_for_pacing(&study->profile, sample)});
                }
                sites[number].usual_us += sample->weight_us / (double)study->usual_count;
            }
        }
    }
    return sites;
}

static bool *choose_waits(const workload *load, const usual_site *sites, size_t count) {
    double longest_us[2] = {0, 0}; /* of machine code, and of scripts */
    bool *is_wait = alloc_zeroed(count, sizeof *is_wait);
    for (size_t i = 0; i < count; i++) {
        is_wait[i] = sites[i].usual_us >= LEAST_WAIT_SHARE * load->usual_frame_us &&
                     (!load->always_slow || sites[i].is_named_for_pacing ||
                      sites[i].usual_us <= load->pacing.budget_us);
        if (is_wait[i] && sites[i].site.is_blocked) {
            double *longest = &longest_us[sites[i].site.is_script];
            *longest = fmax(*longest, sites[i].usual_us);
        }
    }
    for (size_t i = 0; i < count; i++) {
        is_wait[i] &=
            !sites[i].site.is_blocked || sites[i].usual_us == longest_us[sites[i].site.is_script];
    }
    return is_wait;
}

void frame_wait_mark(stack_study *study) {
    if (mark_idle_phases(study)) {
        return;
    }
    profile *samples = &study->profile;
    bool *is_named_for_waiting = alloc_zeroed(samples->function_count, sizeof(bool));
    for (size_t i = 0; i < samples->function_count; i++) {
        const char *name = samples->functions[i].name;
        is_named_for_waiting[i] = name && series_name_has_word(name, WAITING_WORDS);
    }
    numbering numbers = {0};
    usual_site *sites = list_usual_sites(study, is_named_for_waiting, &numbers);
    bool *is_wait = choose_waits(study->load, sites, sites ? numbers.count : 0);
    for (size_t i = 0; i < samples->frame_count; i++) {
        for (size_t n = 0; n < samples->frames[i].sample_count; n++) {
            profile_sample *sample = &samples->frames[i].samples[n];
            wait_site site;
            size_t number = 0;
            sample->is_wait |= site_of(samples, is_named_for_waiting, sample, &site) &&
                               numbering_find(&numbers, &site, sizeof site, &number) &&
                               is_wait[number];
        }
    }
    free(is_wait);
    free(sites);
    free(is_named_for_waiting);
    numbering_free(&numbers);
}
