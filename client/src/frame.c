/* The calls made in every frame. They read a clock and write to memory, and nothing else. */
#include "client.h"

#include <math.h>

enum {
    STATE_NEEDS_CARE = FRAME_HAS_EXTRAS | STATE_NO_OPEN_FRAME | STATE_NEW_MARKERS |
                       STATE_NEW_SECTION | STATE_HAS_TRACKS | STATE_CALLER_CLOCK,
};

void fwi_frame_init(frame_recorder *recorder) {
    const double unknown = NAN;
    for (size_t i = 0; i < WIRE_MAX_COUNTERS; i++) {
        memcpy(&recorder->counters[i], &unknown, sizeof unknown);
    }
    recorder->use_counter = fwi_clock_uses_counter();
    POKE(recorder->heap_bytes[HEAP_USED], UNKNOWN_VALUE);
    POKE(recorder->state, STATE_NO_OPEN_FRAME);
}

/* ---- Phases ---- */

ALWAYS_INLINE void charge_open_phase(frame_recorder *recorder, uint64_t now) {
    recorder->phase_ticks[PEEK(recorder->phase)] += now - recorder->charged_ticks;
    recorder->charged_ticks = now;
}

ALWAYS_INLINE void push_phase(frame_recorder *recorder, uint8_t phase, uint64_t now) {
    charge_open_phase(recorder, now);
    recorder->outer_phases[recorder->depth++] = PEEK(recorder->phase);
    POKE(recorder->phase, phase);
}

ALWAYS_INLINE void pop_phase(frame_recorder *recorder, uint64_t now) {
    charge_open_phase(recorder, now);
    POKE(recorder->phase, recorder->outer_phases[--recorder->depth]);
}

/* When phases are never ended, forgetting the outermost keeps all the others working. */
static void begin_phase(fw_client *fw, uint8_t phase) {
    frame_recorder *recorder = &fw->recorder;
    if (recorder->depth == MAX_PHASE_DEPTH) {
        fwi_misuse(fw, MISUSE_TOO_DEEP, fwi_phase_name(fw, PEEK(recorder->phase)));
        recorder->depth--;
        memmove(recorder->outer_phases + 1, recorder->outer_phases + 2, MAX_PHASE_DEPTH - 2);
    }
    push_phase(recorder, phase, ticks_now(recorder->use_counter));
}

/* Ending an outer phase ends those inside it too. */
static void end_phase(fw_client *fw, uint8_t phase) {
    frame_recorder *recorder = &fw->recorder;
    if (PEEK(recorder->phase) != phase) {
        if (!memchr(recorder->outer_phases, phase, recorder->depth)) {
            fwi_misuse(fw, MISUSE_UNMATCHED_END, fwi_phase_name(fw, phase));
            return;
        }
        fwi_misuse(fw, MISUSE_MISSING_END, fwi_phase_name(fw, PEEK(recorder->phase)));
    }
    uint64_t now = ticks_now(recorder->use_counter);
    for (bool ended = false; !ended;) {
        ended = PEEK(recorder->phase) == phase;
        pop_phase(recorder, now);
    }
}

OUT_OF_LINE void begin_with_care(fw_client *fw, fw_id phase) {
    if (fwi_check_id(fw, KIND_PHASE, phase, "fw_begin")) {
        begin_phase(fw, (uint8_t)phase);
    }
}

OUT_OF_LINE void end_with_care(fw_client *fw, fw_id phase) {
    if (fwi_check_id(fw, KIND_PHASE, phase, "fw_end")) {
        end_phase(fw, (uint8_t)phase);
    }
}

/* The usual path of each hot call makes no call of its own, so it needs no stack frame. */
void fw_begin(fw_client *fw, fw_id phase) {
    if (RARELY(!fw)) {
        return;
    }
    frame_recorder *recorder = &fw->recorder;
    if (RARELY(index_of(KIND_PHASE, phase) >= name_count(recorder, KIND_PHASE) ||
               recorder->depth == MAX_PHASE_DEPTH || !recorder->use_counter)) {
        begin_with_care(fw, phase);
        return;
    }
    push_phase(recorder, (uint8_t)phase, cpu_counter());
}

void fw_end(fw_client *fw, fw_id phase) {
    if (RARELY(!fw)) {
        return;
    }
    frame_recorder *recorder = &fw->recorder;
    if (RARELY(phase != PEEK(recorder->phase) || phase == NO_PHASE || !recorder->use_counter)) {
        end_with_care(fw, phase);
        return;
    }
    pop_phase(recorder, cpu_counter());
}

void fw_hud_begin(fw_client *fw) {
    if (fw) {
        state_include(&fw->recorder, FRAME_HAS_EXTRAS);
        begin_phase(fw, HUD_PHASE);
    }
}

void fw_hud_end(fw_client *fw) {
    if (fw) {
        end_phase(fw, HUD_PHASE);
    }
}

/* ---- Values ---- */

void fw_set(fw_client *fw, fw_id counter, double value) {
    if (RARELY(!fw)) {
        return;
    }
    uint32_t index = index_of(KIND_COUNTER, counter);
    if (RARELY(index >= name_count(&fw->recorder, KIND_COUNTER))) {
        fwi_check_id(fw, KIND_COUNTER, counter, "fw_set");
        return;
    }
    memcpy(&fw->recorder.counters[index], &value, sizeof value);
}

void fw_allocs(fw_client *fw, uint64_t objects) {
    if (RARELY(!fw)) {
        return;
    }
    frame_recorder *recorder = &fw->recorder;
    state_include(recorder, FRAME_HAS_ALLOCS);
    if (RARELY(PEEK(recorder->first_thread) != cpu_thread_identity())) {
        atomic_fetch_add_explicit(&recorder->other_allocs, objects, memory_order_relaxed);
        return;
    }
    POKE(recorder->first_thread_allocs, PEEK(recorder->first_thread_allocs) + objects);
}

void fw_heap(fw_client *fw, uint64_t used, uint64_t total, uint64_t limit) {
    if (RARELY(!fw)) {
        return;
    }
    POKE(fw->recorder.heap_bytes[HEAP_USED], used);
    POKE(fw->recorder.heap_bytes[HEAP_TOTAL], total);
    POKE(fw->recorder.heap_bytes[HEAP_LIMIT], limit);
}

void fw_gc(fw_client *fw, uint64_t pause_ns, uint32_t collections) {
    if (fw) {
        state_include(&fw->recorder, FRAME_HAS_EXTRAS | FRAME_HAS_GC);
        atomic_fetch_add_explicit(&fw->recorder.gc_ns, pause_ns, memory_order_relaxed);
        atomic_fetch_add_explicit(&fw->recorder.gc_count, collections, memory_order_relaxed);
    }
}

void fw_busy(fw_client *fw, uint64_t ns) {
    if (fw) {
        state_include(&fw->recorder, FRAME_HAS_EXTRAS);
        fw->recorder.busy = ns < BUSY_IN_TICKS ? ns : UNKNOWN_VALUE;
    }
}

void fw_busy_end(fw_client *fw) {
    if (fw) {
        frame_recorder *recorder = &fw->recorder;
        uint64_t now = ticks_now(recorder->use_counter);
        charge_open_phase(recorder, now);
        fw_busy(fw, now - PEEK(recorder->start_ticks) - recorder->phase_ticks[HUD_PHASE]);
        recorder->busy |= BUSY_IN_TICKS;
    }
}

uint64_t fw_frame_number(fw_client *fw) {
    return client_is_usable(fw) ? PEEK(fw->recorder.number) : 0;
}

uint64_t fw_now_ns(void) {
    return fwi_monotonic_ns();
}

/* ---- Frames ---- */

ALWAYS_INLINE uint64_t take_allocs(frame_recorder *recorder) {
    uint64_t before = recorder->recorded_allocs;
    recorder->recorded_allocs = PEEK(recorder->first_thread_allocs) + PEEK(recorder->other_allocs);
    return recorder->recorded_allocs - before;
}

ALWAYS_INLINE record_head frame_head(frame_recorder *recorder, uint32_t state,
                                     unsigned track_count) {
    unsigned phase_count = name_count(recorder, KIND_PHASE);
    unsigned counter_count = name_count(recorder, KIND_COUNTER);
    unsigned words = FRAME_WORDS + phase_count + counter_count + track_count +
                     (state & FRAME_HAS_EXTRAS ? EXTRA_WORDS : 0);
    return (record_head){RECORD_FRAME,           state & STATE_RECORD_FLAGS, (uint8_t)phase_count,
                         (uint8_t)counter_count, (uint16_t)track_count,      (uint16_t)words};
}

/* Moves into the record what every frame has. The volatile stores keep the compiler from turning
 * two loops of a few words into calls of memcpy and memset. */
ALWAYS_INLINE void fill_record(frame_recorder *recorder, frame_record *record, record_head head,
                               uint64_t now) {
    record->head = head;
    record->number = PEEK(recorder->number);
    record->start = PEEK(recorder->start_ticks);
    record->end = now;
    record->allocs = take_allocs(recorder);
    record->heap_bytes[HEAP_USED] = PEEK(recorder->heap_bytes[HEAP_USED]);
    record->heap_bytes[HEAP_TOTAL] = PEEK(recorder->heap_bytes[HEAP_TOTAL]);
    record->heap_bytes[HEAP_LIMIT] = PEEK(recorder->heap_bytes[HEAP_LIMIT]);
    volatile uint64_t *value = record->values;
    volatile uint64_t *phase_ticks = recorder->phase_ticks + 1;
    for (size_t i = 0; i < head.phase_count; i++) {
        *value++ = phase_ticks[i];
        phase_ticks[i] = 0;
    }
    for (size_t i = 0; i < head.counter_count; i++) {
        *value++ = recorder->counters[i];
    }
}

static void take_extras(frame_recorder *recorder, uint64_t *extras) {
    extras[EXTRA_HUD_TICKS] = recorder->phase_ticks[HUD_PHASE];
    extras[EXTRA_BUSY] = recorder->busy;
    extras[EXTRA_GC_NS] = PEEK(recorder->gc_ns) ? atomic_exchange(&recorder->gc_ns, 0) : 0;
    extras[EXTRA_GC_COUNT] = PEEK(recorder->gc_count) ? atomic_exchange(&recorder->gc_count, 0) : 0;
    recorder->phase_ticks[HUD_PHASE] = 0;
    recorder->busy = UNKNOWN_VALUE;
}

static void forget_figures(frame_recorder *recorder) {
    uint64_t extras[EXTRA_WORDS];
    take_extras(recorder, extras);
    take_allocs(recorder);
    memset(recorder->phase_ticks + 1, 0, name_count(recorder, KIND_PHASE) * sizeof(uint64_t));
}

/* The sender reads the number first, so every frame below it is in the ring or was dropped. */
ALWAYS_INLINE void publish_frame(frame_recorder *recorder, uint64_t head, uint64_t now) {
    POKE(recorder->start_ticks, now);
    atomic_store_explicit(&recorder->ring.head, head, memory_order_release);
    atomic_store_explicit(&recorder->number, PEEK(recorder->number) + 1, memory_order_release);
}

static void finish_frame(fw_client *fw, uint32_t state, uint64_t now, const uint64_t *caller_ns) {
    frame_recorder *recorder = &fw->recorder;
    record_head head = frame_head(recorder, state, name_count(recorder, KIND_TRACK));
    uint64_t position = PEEK(recorder->ring.head);
    bool fits = state & (STATE_NEW_MARKERS | STATE_NEW_SECTION)
                    ? fwi_notes_record(fw, &position, head.words)
                    : ring_has_room(&recorder->ring, position, head.words);
    if (fits) {
        frame_record *record = ring_at(&recorder->ring, position);
        fill_record(recorder, record, head, now);
        if (state & FRAME_HAS_EXTRAS) {
            take_extras(recorder, (uint64_t *)record + head.words - EXTRA_WORDS);
        }
        if (caller_ns && state & STATE_CALLER_CLOCK) {
            record->head.flags |= FRAME_ON_CALLER_CLOCK;
            record->start = recorder->caller_start_ns;
            record->end = *caller_ns;
        }
    } else {
        forget_figures(recorder);
        POKE(recorder->dropped, PEEK(recorder->dropped) + 1);
    }
    if (head.track_count > 0) {
        fwi_tracks_finish_frame(fw, fits, position);
    }
    publish_frame(recorder, position + (fits ? head.words : 0), now);
}

static void open_first_frame(fw_client *fw, uint32_t state, uint64_t now) {
    frame_recorder *recorder = &fw->recorder;
    forget_figures(recorder);
    fwi_tracks_restart_frame(fw);
    fwi_notes_restart_frame(fw);
    POKE(recorder->start_ticks, now);
    if (PEEK(recorder->first_thread) == 0) {
        POKE(recorder->first_thread, cpu_thread_identity());
        POKE(recorder->origin_ticks, now);
    }
    /* Another thread may pause at any moment, and that must not be undone. */
    while (!(state & STATE_PAUSED) &&
           !atomic_compare_exchange_weak(&recorder->state, &state,
                                         state & ~(uint32_t)STATE_NO_OPEN_FRAME)) {
    }
}

/* A frame is on the caller's clock only if both of its ends are. */
OUT_OF_LINE void frame_with_care(fw_client *fw, const uint64_t *caller_ns) {
    frame_recorder *recorder = &fw->recorder;
    uint64_t now = ticks_now(recorder->use_counter);
    uint32_t state = PEEK(recorder->state);
    charge_open_phase(recorder, now);
    if (state & STATE_NO_OPEN_FRAME) {
        open_first_frame(fw, state, now);
    } else {
        finish_frame(fw, state, now, caller_ns);
    }
    if (caller_ns) {
        recorder->caller_start_ns = *caller_ns;
        state_include(recorder, STATE_CALLER_CLOCK);
    } else if (state & STATE_CALLER_CLOCK) {
        atomic_fetch_and(&recorder->state, ~(uint32_t)STATE_CALLER_CLOCK);
    }
}

void fw_frame(fw_client *fw) {
    if (RARELY(!fw)) {
        return;
    }
    frame_recorder *recorder = &fw->recorder;
    uint32_t state = PEEK(recorder->state);
    uint64_t position = PEEK(recorder->ring.head);
    record_head head = frame_head(recorder, state & FRAME_HAS_ALLOCS, 0);
    if (RARELY(state & STATE_NEEDS_CARE || !recorder->use_counter ||
               !ring_has_room(&recorder->ring, position, head.words))) {
        frame_with_care(fw, NULL);
        return;
    }
    uint64_t now = cpu_counter();
    charge_open_phase(recorder, now);
    fill_record(recorder, ring_at(&recorder->ring, position), head, now);
    publish_frame(recorder, position + head.words, now);
}

void fw_frame_at(fw_client *fw, uint64_t ns) {
    if (fw) {
        frame_with_care(fw, &ns);
    }
}
