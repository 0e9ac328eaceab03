#include "copy_pool.h"

#include "tick_clock.h"

static uint64_t bit_of(const copy_pool *pool, const copy_slot *slot) {
    return UINT64_C(1) << (slot - pool->slots);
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
            return &slot->copy;
        }
    }
    return NULL;
}

static void end_copy(stack_sink *sink, stack_copy *copy, bool whole) {
    copy_pool *pool = (copy_pool *)sink;
    copy_slot *slot = (copy_slot *)((char *)copy - offsetof(copy_slot, copy));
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
    pool->last_wait = slot == pool->last_wait ? NULL : pool->last_wait;
    pool->filled &= ~bit_of(pool, slot);
    pool->claimed &= ~bit_of(pool, slot);
}
