#include "os_libc.h"

#include <locale.h>
#include <stdatomic.h>
#include <wchar.h>

/* wcwidth() needs a UTF-8 locale, and the daemon's own is "C". */
size_t os_character_width(uint32_t code) {
    static _Atomic(locale_t) shared;
    locale_t utf8 = atomic_load(&shared);
    if (!utf8) {
        locale_t none = NULL;
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
        if (!utf8) {
            return 1;
        }
        if (!atomic_compare_exchange_strong(&shared, &none, utf8)) {
            freelocale(utf8);
            utf8 = none;
        }
    }
    locale_t before = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}
