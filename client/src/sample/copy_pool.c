#include "copy_pool.h"

#include "tick_clock.h"

static uint64_t bit_of(const copy_pool *pool, const copy_slot *slot) {
    return UINT64_C(1) << (slot - pool->slots);
}

static copy_slot *slot_of(stack_copy *copy) {
    return (copy_slot *)((char *)copy - offsetof(copy_slot, copy));
}

static stack_copy *begin_copy(stack_sink *sink, uint32_t thread) {
    copy_pool *pool = (copy_pool *)sink;
    frame_recorder *recorder = pool->recorder;
    if (PEEK(recorder->state) & STATE_NO_OPEN_FRAME || PEEK(recorder->kernel_thread) != thread) {
        return NULL;
    }
    for (copy_slot *slot = pool->slots; slot < pool->slots + POOL_SLOTS; slot++) {
        uint64_t bit = bit_of(pool, slot);
        if (!(PEEK(pool->claimed) & bit) && !(atomic_fetch_or(&pool->claimed, bit) & bit)) {
            slot->frame = PEEK(recorder->number);
            slot->start_ticks = PEEK(recorder->start_ticks);
            slot->age_ticks = ticks_now(recorder->use_counter) - slot->start_ticks;
            slot->era = pool->era;
            slot->phase = innermost_phase(recorder);
            slot->is_script = false;
            return &slot->copy;
        }
    }
    return NULL;
}

static void end_copy(stack_sink *sink, stack_copy *copy, bool whole) {
    copy_pool *pool = (copy_pool *)sink;
    copy_slot *slot = slot_of(copy);
    if (!whole) {
        pool->claimed &= ~bit_of(pool, slot);
        return;
    }
    if (copy->state != SAMPLE_RUNNING) {
        pool->last_wait = slot;
    }
    pool->filled |= bit_of(pool, slot);
}

static bool repeat_copy(stack_sink *sink, uint64_t weight_ns) {
    copy_slot *slot = ((copy_pool *)sink)->last_wait;
    if (slot) {
        slot->copy.weight_ns += weight_ns;
        slot->copy.count++;
    }
    return slot != NULL;
}

void fwi_pool_init(copy_pool *pool, frame_recorder *recorder) {
    pool->sink = (stack_sink){begin_copy, end_copy, repeat_copy};
    pool->recorder = recorder;
}

void fwi_pool_add_script(copy_pool *pool, const char *stack, uint64_t ns, uint32_t samples) {
    POKE(pool->has_scripts, true);
    stack_copy *copy = begin_copy(&pool->sink, PEEK(pool->recorder->kernel_thread));
    if (!copy) {
        return;
    }
    slot_of(copy)->is_script = true;
    copy->state = SAMPLE_RUNNING;
    copy->weight_ns = ns;
    copy->count = samples < UINT16_MAX ? samples : UINT16_MAX; /* so that no sum overflows */
    fwi_copy_text((char *)copy->words, sizeof copy->words, stack);
    end_copy(&pool->sink, copy, true);
}

size_t fwi_pool_list(copy_pool *pool, copy_slot *slots[POOL_SLOTS]) {
    size_t count = 0;
    uint64_t filled = pool->filled;
    for (size_t i = 0; filled >> i != 0; i++) {
        if (filled >> i & 1) {
            slots[count++] = &pool->slots[i];
        }
    }
    return count;
}

void fwi_pool_free(copy_pool *pool, copy_slot *slot) {
    copy_slot *expected = slot;
    atomic_compare_exchange_strong(&pool->last_wait, &expected, NULL);
    pool->filled &= ~bit_of(pool, slot);
    pool->claimed &= ~bit_of(pool, slot);
}
