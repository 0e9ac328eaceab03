#include "capture_format.h"

#include "alloc.h"

#define ADDRESS(name) &(name),
static const capture_format *const FORMATS[] = {EACH_CAPTURE_FORMAT(ADDRESS)};

const capture_format *capture_format_next(size_t *position) {
    while (*position < TRIED_COUNT * COUNT_OF(FORMATS)) {
        size_t at = (*position)++;
        const capture_format *format = FORMATS[at % COUNT_OF(FORMATS)];
        if ((int)format->tried == TRIED_EARLY + (int)(at / COUNT_OF(FORMATS))) {
            return format;
        }
    }
    return NULL;
}
