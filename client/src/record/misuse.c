/* Any thread may note a misuse of the API without a lock. The sender puts it in words later. */
#include "record.h"

bool fwi_copy_text(char *target, size_t capacity, const char *text) {
    size_t length = strnlen(text, capacity);
    bool whole = length < capacity;
    if (!whole) {
        length--;
        for (int i = 0; i < 3 && length > 1 && ((unsigned char)text[length] & 0xc0) == 0x80; i++) {
            length--;
        }
    }
    memcpy(target, text, length);
    target[length] = '\0';
    return whole;
}

void fwi_copy_or_cut(record_region *region, char *target, size_t capacity, const char *text) {
    if (!fwi_copy_text(target, capacity, text)) {
        fwi_misuse(region, MISUSE_LONG_TEXT, text);
    }
}

void fwi_misuse(record_region *region, misuse kind, const char *subject) {
    misuse_log *log = &region->misuses;
    uint32_t bit = 1U << kind;
    if (!(PEEK(log->claimed) & bit) && !(atomic_fetch_or(&log->claimed, bit) & bit)) {
        fwi_copy_text(log->subjects[kind], sizeof log->subjects[kind], subject);
        atomic_fetch_or(&log->unlogged, bit);
    }
}
