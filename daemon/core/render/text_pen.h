/* A pen that appends to plain output, with colours as escape sequences if the style has them. */
#ifndef FRAMEWATCH_TEXT_PEN_H
#define FRAMEWATCH_TEXT_PEN_H

#include "chart.h"
#include "render.h"

typedef struct {
    pen pen;
    buffer *out;
    bool colour;
    tone shade; /* in force; the end of a line resets it */
} text_pen;

text_pen text_pen_new(text_style style, buffer *out);

#endif
