/* Any thread may note a misuse of the API without a lock. The sender puts it in words later. */
#include "record.h"

bool fwi_copy_text(char *target, size_t capacity, const char *text) {
    size_t length = strnlen(text, capacity);
    bool whole = length < capacity;
    if (!whole) {
        length--;
        for (int i = 0; i < 3 && length > 1 && ((unsigned char)text[length] & 0xc0) == 0x80; i++) {
            length--;
        }
    }
    memcpy(target, text, length);
    target[length] = '\0';
    return whole;
}

void fwi_copy_or_cut(record_region *region, char *target, size_t capacity, const char *text) {
    if (!fwi_copy_text(target, capacity, text)) {
        fwi_misuse(region, MISUSE_LONG_TEXT, text);
    }
}

void fwi_misuse(record_region *region, misuse kind, const char *subject) {
    misuse_log *log = &region->misuses;
    uint32_t bit = 1U << kind;
    if (!(PEEK(log->claimed) & bit) && !(atomic_fetch_or(&log->claimed, bit) & bit)) {
        fwi_copy_text(log->subjects[kind], sizeof log->subjects[kind], subject);
        atomic_fetch_or(&log->unlogged, bit);
    }
}

/* Phases on two threads cross: the frame's thread begins `update`, a worker begins `job`, and the
 * first ends `update`, which cuts `job` short. So far that could be one loop that lacks an fw_end
 * and has moved to another thread. But if the worker then ends `job`, each thread had matched its
 * own calls. Phases that nest properly are never reported, whichever threads make the calls. */
static bool threads_have_crossed(record_region *region) {
    return PEEK(region->misuses.claimed) & 1U << MISUSE_WRONG_THREAD;
}

void fwi_misuse_missing_end(record_region *region, unsigned phase, unsigned inner) {
    misuse_log *log = &region->misuses;
    uint64_t thread = cpu_thread_identity(), inner_thread = PEEK(region->recorder.nesting_thread);
    bool is_in_doubt = false;
    if (inner_thread != thread) {
        POKE(log->cut_phase, (uint8_t)inner);
        POKE(log->suspect_phase,
             (uint8_t)(thread == PEEK(region->recorder.first_thread) ? inner : phase));
        /* If the last such phase was never ended, an fw_end is missing after all. */
        is_in_doubt = atomic_exchange(&log->cut_thread, inner_thread) == 0;
    }
    if (!is_in_doubt && !threads_have_crossed(region)) {
        fwi_misuse(region, MISUSE_MISSING_END, fwi_phase_name(region, inner));
    }
}

void fwi_misuse_unmatched_end(record_region *region, unsigned phase) {
    misuse_log *log = &region->misuses;
    if (atomic_load(&log->cut_thread) == cpu_thread_identity() && PEEK(log->cut_phase) == phase) {
        fwi_misuse(region, MISUSE_WRONG_THREAD, fwi_phase_name(region, PEEK(log->suspect_phase)));
    } else if (!threads_have_crossed(region)) {
        fwi_misuse(region, MISUSE_UNMATCHED_END, fwi_phase_name(region, phase));
    }
}
