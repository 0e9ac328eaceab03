/* Walks a copy of a stack by its frame pointers, which Apple's ABI requires. Each points at a pair
 * of words: the caller's frame pointer, and a return address. */
#include "frame_chain.h"

#include "call_site.h"
#include "loaded_images.h"

#include <string.h>

/* Code that was built for arm64e signs a return address in the bits above these. That includes the
 * system's libraries, even in a game that is plain arm64. */
#define ADDRESS_MASK ((UINT64_C(1) << 47) - 1)

enum {
    WORD_BYTES = sizeof(uint64_t),
};

static return_site site_at(stack_walk *walk, uint64_t address, uint64_t pc) {
    const loaded_image *image = fwi_walk_image(walk, address - 1);
    return_site site = {address, .is_in_other_module = image != fwi_walk_image(walk, pc)};
    uint64_t offset = image ? address - (uintptr_t)image->start : 0;
    if (offset >= sizeof site.code) {
        memcpy(&site.code, image->start + offset - sizeof site.code, sizeof site.code);
    }
    return site;
}

static uint64_t return_address_of(const stack_copy *copy, uint64_t pair) {
    uint64_t word;
    stack_word(copy, pair + WORD_BYTES, &word);
    return word & ADDRESS_MASK;
}

void fwi_walk_stack(stack_walk *walk, const stack_copy *copy) {
    uint64_t pc = copy->registers[CHAIN_PC] & ADDRESS_MASK, pair = copy->registers[CHAIN_FP];
    uint64_t link = copy->known_registers >> CHAIN_LINK & 1 ? copy->registers[CHAIN_LINK] : 0;
    link &= ADDRESS_MASK;
    fwi_walk_add(walk, pc);
    if (arm64_link_is_caller(pc, site_at(walk, link, pc),
                             site_at(walk, return_address_of(copy, pair), pc))) {
        fwi_walk_add(walk, link - 1);
    }
    for (uint64_t address; (address = return_address_of(copy, pair)) != 0;) {
        if (!fwi_walk_image(walk, pc)) {
            fwi_walk_start_guessing(walk); /* a JIT may use the register for something else */
        }
        pc = address - 1;
        uint64_t callers_pair;
        if (!fwi_walk_add(walk, pc) || !stack_word(copy, pair, &callers_pair) ||
            callers_pair <= pair) {
            return;
        }
        pair = callers_pair;
    }
}
