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

/* GCC keeps the frame pointer at the stack pointer. Clang does so only without local variables. */
bool fwi_machine_frame_bytes(const uint8_t *code, size_t count, uint64_t *bytes) {
    *bytes = 0;
    return memmem(code, count, "\xfd\x03\x00\x91", 4) != NULL; /* mov x29, sp */
}

#endif
