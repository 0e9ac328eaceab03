/* What the instruction before a return address tells an unwinder.
 *
 * Each ends_with_call takes the eight bytes of `code` just before `address`, and says whether they
 * end with a call. `target` is where that goes, or 0 if it goes through a pointer. */
#ifndef FRAMEWATCH_CALL_SITE_H
#define FRAMEWATCH_CALL_SITE_H

#include <stdbool.h>
#include <stdint.h>

/* The length of `call *OPERAND` (FF /2), from the two bytes after the FF. 0 if it is not one. */
static inline unsigned x86_indirect_call_bytes(unsigned modrm, unsigned sib) {
    unsigned mode = modrm >> 6, base = modrm & 7;
    if ((modrm >> 3 & 7) != 2) {
        return 0;
    }
    bool has_sib = mode != 3 && base == 4;
    bool is_absolute = mode == 0 && (has_sib ? sib & 7 : base) == 5;
    return (has_sib ? 3U : 2U) + (mode == 1 ? 1U : mode == 2 || is_absolute ? 4U : 0U);
}

static inline bool x86_ends_with_call(uint64_t code, uint64_t address, uint64_t *target) {
    *target = 0;
    if ((uint8_t)(code >> 24) == 0xe8) {
        *target = address + (uint64_t)(int64_t)(int32_t)(code >> 32);
        return true;
    }
    for (unsigned length = 2; length <= 7; length++) {
        uint64_t start = code >> (64 - 8 * length);
        if ((uint8_t)start == 0xff &&
            x86_indirect_call_bytes((uint8_t)(start >> 8), (uint8_t)(start >> 16)) == length) {
            return true;
        }
    }
    return false;
}

static inline bool arm64_ends_with_call(uint64_t code, uint64_t address, uint64_t *target) {
    uint32_t instruction = (uint32_t)(code >> 32);
    bool is_direct = instruction >> 26 == 0x25; /* BL, with a signed count of instructions */
    *target = is_direct ? address - 4 + (uint64_t)(int64_t)((int32_t)(instruction << 6) >> 4) : 0;
    return is_direct || (instruction & 0xfefff000) == 0xd63f0000; /* BLR, signed or not */
}

typedef struct {
    uint64_t address;        /* 0 if there is none */
    uint64_t code;           /* the eight bytes before it, or 0 */
    bool is_in_other_module; /* than the program counter */
} return_site;

/* A function that calls nothing may leave no frame, and a walk by frame pointers then misses its
 * caller. That caller is in the link register. But a function that has a frame leaves an old
 * address of its own there, after any call. So the register counts only where it is proved to lie
 * in another function than the program counter: in another module, or with the start of a function
 * between the two. Two starts are known: where the call before `link` goes, and the call before
 * `saved`, which is the return address in the first frame. */
static inline bool arm64_link_is_caller(uint64_t pc, return_site link, return_site saved) {
    uint64_t starts[2];
    arm64_ends_with_call(link.code, link.address, &starts[0]);
    arm64_ends_with_call(saved.code, saved.address, &starts[1]);
    return link.address != 0 && link.address != saved.address &&
           (link.is_in_other_module || (pc >= starts[0]) != (link.address > starts[0]) ||
            (pc >= starts[1]) != (link.address > starts[1]));
}

#endif
