#include "delivery.h"

void delivery_free(delivery *self) {
    source_info_free(&self->description);
    tags_free(self->tag_changes, self->tag_change_count);
    source_info_free(&self->session);
    buffer_free(&self->hang_samples);
    frames_free(&self->frames);
    *self = (delivery){0};
}
