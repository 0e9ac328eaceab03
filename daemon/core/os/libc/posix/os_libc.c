#include "os_libc.h"

#include <locale.h>
#include <wchar.h>

enum {
    LAST_CHARACTER = 0x10ffff, /* glibc decodes past it */
};

/* mbrtowc() and wcwidth() follow the locale, and the daemon's own is "C". */
static locale_t utf8;

__attribute__((constructor)) static void load_utf8(void) {
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

size_t os_decode_character(const char *bytes, size_t length, uint32_t *code) {
    wchar_t wide = 0;
    locale_t before = uselocale(utf8);
    size_t size = mbrtowc(&wide, bytes, length, &(mbstate_t){0});
    uselocale(before);
    *code = (uint32_t)wide;
    return size <= length && *code <= LAST_CHARACTER ? size : 0;
}

size_t os_character_width(uint32_t code) {
    locale_t before = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}
