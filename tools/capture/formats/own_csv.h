/* How the project's own CSV spells column names and text, in both directions. */
#ifndef FRAMEWATCH_OWN_CSV_H
#define FRAMEWATCH_OWN_CSV_H

#include "frames.h"
#include "span.h"

/* Each appends a cell's text, before any quoting, that reads back as what it was given. */
void own_csv_spell_header(const series *column, buffer *out);
void own_csv_spell_section(const frame_event *part, buffer *out);
/* A frame's markers share a cell, a line each. */
void own_csv_spell_marker(const char *text, buffer *out);

void own_csv_add_section(frames *set, int64_t number, span cell);
void own_csv_add_markers(frames *set, int64_t number, span cell);

#endif
