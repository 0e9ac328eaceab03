/* The HUD. The sender words it, and any thread copies it without a lock. */
#ifndef FRAMEWATCH_CLIENT_HUD_H
#define FRAMEWATCH_CLIENT_HUD_H

#include "framewatch.h"
#include "recorder.h"
#include "wire.h"

enum {
    HUD_PAGE_WORDS = (sizeof(fw_hud_summary) + FW_HUD_TEXT_BYTES) / sizeof(uint64_t),
};

/* The sender writes the page that is not current, so a reader never waits for it. */
typedef struct {
    _Atomic bool hidden;
    _Atomic uint32_t edition;
    _Atomic uint64_t pages[2][HUD_PAGE_WORDS];
} hud_board;

void fwi_hud_publish(hud_board *board, fw_hud_state state, const wire_hud *figures);

/* Fills a caller's struct of any age: a newer one gets zeros in the fields that are unknown here.
 */
static inline void copy_sized(void *target, size_t size, const void *source, size_t source_size) {
    if (target) {
        memset(target, 0, size);
        memcpy(target, source, size < source_size ? size : source_size);
    }
}

#endif
