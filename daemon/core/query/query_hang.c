#include "query_hang.h"

#include <string.h>

const session_hang *query_hang(const query *self) {
    const session_hang *hang = source_info_hang(&self->source->info, self->range);
    if (!hang || !self->section) {
        return hang;
    }
    /* If the last frame cannot be read, the hang stands, so that no gate passes by mistake. */
    frames last = {0};
    fault ignored;
    frame_range range = {hang->frame > 0 ? hang->frame - 1 : 0, hang->frame};
    bool is_read = source_load(self->source, range, &last, &ignored);
    const frame_event *within = frames_section_of(&last, range.first);
    bool is_chosen = !is_read || (within && strcmp(within->text, self->section) == 0);
    frames_free(&last);
    return is_chosen ? hang : NULL;
}
