#include "text_pen.h"

#include <string.h>

static void write_text(pen *base, tone shade, const char *text) {
    static const char *const CODES[] = {
        [TONE_PLAIN] = "",   [TONE_FAINT] = ";2",    [TONE_STRONG] = ";1",
        [TONE_GOOD] = ";32", [TONE_WARNING] = ";33", [TONE_BAD] = ";31",
    };
    text_pen *self = (text_pen *)base;
    buffer *out = self->out;
    while (text[0] == '\n' && out->length > 0 && out->bytes[out->length - 1] == ' ') {
        buffer_resize(out, out->length - 1);
    }
    if (self->colour && shade != self->shade && strcmp(text, " ") != 0) {
        buffer_printf(out, "\033[0%sm", CODES[shade]);
        self->shade = shade;
    }
    buffer_add_text(out, text);
}

text_pen text_pen_new(text_style style, buffer *out) {
    return (text_pen){{write_text, style.unicode}, out, style.colour, TONE_PLAIN};
}
