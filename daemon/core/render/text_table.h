/* The pieces of plain text: a value, a blank line, and a table in aligned columns. */
#ifndef FRAMEWATCH_TEXT_TABLE_H
#define FRAMEWATCH_TEXT_TABLE_H

#include "buffer.h"
#include "report.h"

/* Appends a value as text shows it, safe for a terminal. */
void text_add_value(value shown, buffer *out);
/* Appends a blank line, unless the text is empty or ends with one. */
void text_add_break(buffer *out);
void text_add_table(const table *rows, buffer *out);

#endif
