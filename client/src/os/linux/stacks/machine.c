/* The few instructions that a guess at a caller has to recognise. */
#include "machine.h"

#include <string.h>

#if defined(__x86_64__)

/* The length of `call *OPERAND` (FF /2), from the two bytes after the FF. 0 if it is not one. */
static unsigned indirect_call_bytes(unsigned modrm, unsigned sib) {
    unsigned mode = modrm >> 6, base = modrm & 7;
    if ((modrm >> 3 & 7) != 2) {
        return 0;
    }
    bool has_sib = mode != 3 && base == 4;
    bool is_absolute = mode == 0 && (has_sib ? sib & 7 : base) == 5;
    return (has_sib ? 3U : 2U) + (mode == 1 ? 1U : mode == 2 || is_absolute ? 4U : 0U);
}

bool fwi_machine_ends_with_call(uint64_t code, uint64_t address, uint64_t *target) {
    *target = 0;
    if ((uint8_t)(code >> 24) == 0xe8) {
        *target = address + (uint64_t)(int64_t)(int32_t)(code >> 32);
        return true;
    }
    for (unsigned length = 2; length <= 7; length++) {
        uint64_t start = code >> (64 - 8 * length);
        if ((uint8_t)start == 0xff &&
            indirect_call_bytes((uint8_t)(start >> 8), (uint8_t)(start >> 16)) == length) {
            return true;
        }
    }
    return false;
}

/* The usual start is `push %rbp; mov %rsp,%rbp`, some pushes, and then `sub $BYTES,%rsp`. */
bool fwi_machine_frame_bytes(const uint8_t *code, size_t count, uint64_t *bytes) {
    enum {
        PROBED_BYTES = 4096, /* a larger frame may be made a page at a time */
    };
    *bytes = 0;
    const uint8_t *at = memmem(code, count, "\x48\x89\xe5", 3);
    for (; at && at + 7 <= code + count; at++) {
        if (at[0] == 0x48 && (at[1] == 0x83 || at[1] == 0x81) && at[2] == 0xec) {
            memcpy(bytes, at + 3, at[1] == 0x83 ? 1 : 4);
            break;
        }
    }
    return at && *bytes != PROBED_BYTES;
}

#else

bool fwi_machine_ends_with_call(uint64_t code, uint64_t address, uint64_t *target) {
    uint32_t instruction = (uint32_t)(code >> 32);
    bool is_direct = instruction >> 26 == 0x25; /* BL, with a signed count of instructions */
    *target = is_direct ? address - 4 + (uint64_t)(int64_t)((int32_t)(instruction << 6) >> 4) : 0;
    return is_direct || (instruction & 0xfefff000) == 0xd63f0000; /* BLR, signed or not */
}

/* GCC keeps the frame pointer at the stack pointer. Clang does so only without local variables. */
bool fwi_machine_frame_bytes(const uint8_t *code, size_t count, uint64_t *bytes) {
    *bytes = 0;
    return memmem(code, count, "\xfd\x03\x00\x91", 4) != NULL; /* mov x29, sp */
}

#endif
