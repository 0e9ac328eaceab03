/* Writes a report, or a failure, as text or as one line of JSON. Each ends with a line break. */
#ifndef FRAMEWATCH_RENDER_H
#define FRAMEWATCH_RENDER_H

#include "buffer.h"
#include "report.h"

void render_text(const report *shown, buffer *out);
void render_json(const report *shown, buffer *out);

void render_text_fault(const fault *error, buffer *out);
void render_json_fault(const fault *error, buffer *out);

#endif
