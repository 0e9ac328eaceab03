/* The few instructions that a guess at a caller has to recognise. */
#include "machine.h"

#include "call_site.h"

#include <string.h>

#if defined(__x86_64__)

bool fwi_machine_ends_with_call(uint64_t code, uint64_t address, uint64_t *target) {
    return x86_ends_with_call(code, address, target);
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
    return arm64_ends_with_call(code, address, target);
}

/* GCC's start is `stp x29, x30, [sp, -N]!; mov x29, sp`. Clang may add to x29, and then take more
 * from sp. */
bool fwi_machine_frame_bytes(const uint8_t *code, size_t count, uint64_t *bytes) {
    bool has_fp = false;
    *bytes = 0;
    for (size_t at = 0; at + sizeof(uint32_t) <= count; at += sizeof(uint32_t)) {
        uint32_t instruction;
        memcpy(&instruction, code + at, sizeof instruction);
        uint32_t operation = instruction & 0xff8003ff;
        if (operation == 0x910003fd || (has_fp && operation == 0xd10003ff)) {
            has_fp = true; /* add x29, sp, #N, or sub sp, sp, #N */
            *bytes += (instruction >> 10 & 0xfff) << (instruction >> 22 & 1 ? 12 : 0);
        }
    }
    return has_fp;
}

#endif
