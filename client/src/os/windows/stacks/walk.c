/* Walks a copy of a stack on x86-64 with RtlVirtualUnwind, by the tables that every function has
 * for exceptions.
 *
 * That call follows the stack pointer and the function's frame register, and checks neither. So for
 * each step those two are moved to point into a copy that has zeros on both sides, and the step is
 * taken only if the function's table shows that it stays within them. Say the stack was at 0x21f000
 * and the copy is at 0x900100. Then an Rsp of 0x21f040 goes in as 0x900140, and is moved back
 * after.
 *
 * A function with no table calls nothing, so its return address is at the stack pointer. Code in no
 * image is a JIT's, whose tables may be freed at any time and are left alone. Past it, the stack is
 * searched for a word that points just after a call. That may be left over from a call which has
 * long returned, so every caller from there on counts as a guess. */
#include "call_site.h"
#include "pe_image.h"

#include <stdlib.h>
#include <string.h>

enum {
    WORD_BYTES = sizeof(uint64_t),
    REGISTER_RSP = 4,
    REGISTER_RIP = 16,
    /* A frame register points up to 240 bytes above the start of its frame. */
    WORDS_BELOW = 256 / WORD_BYTES,
    WORDS_ABOVE = 2 * STACK_COPY_WORDS,
    MOST_CHAINED_TABLES = 32,
    SEARCHED_WORDS = 1024,
};

/* UNWIND_INFO, and the codes of its slots that matter here. */
typedef struct {
    uint8_t version_and_flags;
    uint8_t prologue_bytes;
    uint8_t slot_count;
    uint8_t frame_register_and_offset;
} table_head;

enum {
    ALLOC_LARGE = 1,
    SET_FRAME_REGISTER = 3,
    SAVE_REGISTER = 4,
    SAVE_REGISTER_FAR = 5,
    SAVE_XMM = 8,
    SAVE_XMM_FAR = 9,
    /* The most that any other code takes of the stack. */
    SMALL_CODE_BYTES = 128,
};

/* What a step by a function's table will read. */
typedef struct {
    uint64_t reach_bytes;   /* at most this far above the stack pointer or the frame register */
    uint8_t frame_register; /* or 0, which is Rax and never one */
    bool follows_frame_register; /* early in a prologue, it is still the caller's */
} step_plan;

static uint64_t padded_copy[WORDS_BELOW + STACK_COPY_WORDS + WORDS_ABOVE];

static int compare_with_function(const void *key, const void *item) {
    uint64_t offset = *(const uint64_t *)key;
    const RUNTIME_FUNCTION *function = item;
    return offset < function->BeginAddress ? -1 : offset >= function->EndAddress;
}

/* Not RtlLookupFunctionEntry, which takes the loader's locks and may call into a JIT. */
static const RUNTIME_FUNCTION *function_at(const loaded_image *image, uint64_t address) {
    uint64_t offset = address - image->bias;
    size_t count;
    const RUNTIME_FUNCTION *function =
        fwi_pe_directory(image, IMAGE_DIRECTORY_ENTRY_EXCEPTION, sizeof *function, &count);
    function =
        count ? bsearch(&offset, function, count, sizeof *function, compare_with_function) : NULL;
    /* An odd entry stands for another. */
    return function && function->UnwindData & 1
               ? fwi_pe_bytes(image, function->UnwindData - 1, sizeof *function)
               : function;
}

/* False if the table is damaged. `offset` is how far the function has run. */
static bool plan_step(const loaded_image *image, const RUNTIME_FUNCTION *function, uint64_t offset,
                      step_plan *plan) {
    uint64_t farthest_save = 0;
    *plan = (step_plan){0};
    for (size_t tables = 0; tables < MOST_CHAINED_TABLES; tables++, offset = UINT64_MAX) {
        const table_head *head = fwi_pe_bytes(image, function->UnwindData, sizeof *head);
        size_t slot_count = head ? head->slot_count + head->slot_count % 2U : 0;
        bool is_chained = head && head->version_and_flags >> 3 & UNW_FLAG_CHAININFO;
        size_t bytes = sizeof *head + 2 * slot_count + (is_chained ? sizeof *function : 0);
        if (!head || !fwi_pe_bytes(image, function->UnwindData, bytes)) {
            return false;
        }
        const uint16_t *slots = (const void *)(head + 1);
        if (head->frame_register_and_offset & 15) {
            plan->frame_register = head->frame_register_and_offset & 15;
            plan->follows_frame_register |= offset >= head->prologue_bytes;
        }
        for (size_t i = 0; i < head->slot_count; i++) {
            unsigned code = slots[i] >> 8 & 15;
            bool is_far = code == SAVE_REGISTER_FAR || code == SAVE_XMM_FAR ||
                          (code == ALLOC_LARGE && slots[i] >> 12);
            bool is_near =
                !is_far && (code == ALLOC_LARGE || code == SAVE_REGISTER || code == SAVE_XMM);
            bool is_save = (is_far || is_near) && code != ALLOC_LARGE;
            plan->follows_frame_register |= plan->frame_register && offset >= (uint8_t)slots[i] &&
                                            (is_save || code == SET_FRAME_REGISTER);
            i += is_far ? 2 : is_near;
            if (i >= head->slot_count) {
                return false;
            }
            uint64_t operand = is_far    ? (uint64_t)slots[i] << 16 | slots[i - 1]
                               : is_near ? (uint64_t)slots[i] * (code == SAVE_XMM ? 16 : WORD_BYTES)
                                         : 0;
            plan->reach_bytes += code == ALLOC_LARGE ? operand : SMALL_CODE_BYTES;
            farthest_save = is_save && operand > farthest_save ? operand : farthest_save;
        }
        if (!is_chained) {
            plan->reach_bytes += farthest_save + SMALL_CODE_BYTES;
            return true;
        }
        function = (const void *)(slots + slot_count);
    }
    return false;
}

static bool step_by_table(const stack_copy *copy, const loaded_image *image,
                          const RUNTIME_FUNCTION *function, uint64_t *registers) {
    uint64_t pc = registers[REGISTER_RIP], held_bytes = copy->word_count * WORD_BYTES;
    step_plan plan;
    if (!plan_step(image, function, pc - image->bias - function->BeginAddress, &plan) ||
        plan.reach_bytes > (uint64_t)WORDS_ABOVE * WORD_BYTES) {
        return false;
    }
    const size_t pointers[] = {REGISTER_RSP, plan.frame_register};
    size_t pointer_count = plan.follows_frame_register ? 2 : 1;
    uint64_t moved[REGISTER_RIP + 1], start = (uintptr_t)(padded_copy + WORDS_BELOW);
    memcpy(moved, registers, sizeof moved);
    for (size_t i = 0; i < pointer_count; i++) {
        uint64_t within = registers[pointers[i]] - copy->address;
        if (within >= held_bytes) {
            return false;
        }
        moved[pointers[i]] = start + within;
    }
    CONTEXT context = {0};
    char *context_registers = (char *)&context + offsetof(CONTEXT, Rax);
    void *handler_data;
    DWORD64 frame;
    memcpy(context_registers, moved, sizeof moved);
    RtlVirtualUnwind(UNW_FLAG_NHANDLER, image->bias, pc, (RUNTIME_FUNCTION *)function, &context,
                     &handler_data, &frame, NULL);
    memcpy(registers, context_registers, sizeof moved);
    /* One that was loaded from the stack is an address of the real stack already. */
    for (size_t i = 0; i < pointer_count; i++) {
        if (registers[pointers[i]] - (uintptr_t)padded_copy < sizeof padded_copy) {
            registers[pointers[i]] += copy->address - start;
        }
    }
    return true;
}

static bool follows_call(stack_walk *walk, uint64_t address) {
    const loaded_image *image = fwi_walk_image(walk, address);
    uint64_t code, target;
    const void *bytes = image && function_at(image, address - 1)
                            ? fwi_pe_bytes(image, address - image->bias - sizeof code, sizeof code)
                            : NULL;
    if (bytes) {
        memcpy(&code, bytes, sizeof code);
    }
    return bytes && x86_ends_with_call(code, address, &target);
}

/* A return address at the stack pointer is sure only `in_leaf`. */
static bool step_by_search(stack_walk *walk, const stack_copy *copy, bool in_leaf,
                           uint64_t *registers) {
    uint64_t sp = registers[REGISTER_RSP], word;
    for (size_t i = 0; i < SEARCHED_WORDS && stack_word(copy, sp + i * WORD_BYTES, &word); i++) {
        if (follows_call(walk, word)) {
            if (i > 0 || !in_leaf) {
                fwi_walk_start_guessing(walk);
            }
            registers[REGISTER_RIP] = word;
            registers[REGISTER_RSP] = sp + (i + 1) * WORD_BYTES;
            return true;
        }
    }
    return false;
}

void fwi_walk_stack(stack_walk *walk, const stack_copy *copy) {
    static size_t filled_words;
    uint64_t registers[REGISTER_RIP + 1];
    memcpy(registers, copy->registers, sizeof registers);
    memset(padded_copy + WORDS_BELOW, 0, filled_words * WORD_BYTES);
    filled_words = copy->word_count;
    memcpy(padded_copy + WORDS_BELOW, copy->words, filled_words * WORD_BYTES);

    for (bool is_innermost = true;; is_innermost = false) {
        uint64_t sp = registers[REGISTER_RSP];
        uint64_t place = registers[REGISTER_RIP] - (is_innermost ? 0 : 1);
        const loaded_image *image = fwi_walk_image(walk, place);
        const RUNTIME_FUNCTION *function = image ? function_at(image, place) : NULL;
        if (!fwi_walk_add(walk, place)) {
            return;
        }
        bool stepped = function ? step_by_table(copy, image, function, registers)
                                : step_by_search(walk, copy, image && is_innermost, registers);
        if (!stepped || registers[REGISTER_RIP] == 0 || registers[REGISTER_RSP] <= sp) {
            return;
        }
    }
}
