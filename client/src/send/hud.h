/* The HUD. The sender words it, and any thread copies it without a lock. */
#ifndef FRAMEWATCH_HUD_H
#define FRAMEWATCH_HUD_H

#include "record.h"
#include "wire.h"

enum {
    HUD_PAGE_WORDS = (sizeof(fw_hud_summary) + FW_HUD_TEXT_BYTES) / sizeof(uint64_t),
};

typedef union {
    struct {
        fw_hud_summary summary;
        char text[FW_HUD_TEXT_BYTES];
    };
    uint64_t words[HUD_PAGE_WORDS];
} hud_page;

/* The sender writes the page that is not current, so a reader never waits for it. */
typedef struct {
    _Atomic bool hidden;
    _Atomic uint32_t version;
    _Atomic uint64_t pages[2][HUD_PAGE_WORDS];
} hud_pages;

void fwi_hud_publish(hud_pages *hud, fw_hud_state state, const wire_hud *figures);
void fwi_hud_read(hud_pages *hud, hud_page *page);

#endif
