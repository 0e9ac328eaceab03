/* A report's table as aligned columns of text. */
#ifndef FRAMEWATCH_TEXT_TABLE_H
#define FRAMEWATCH_TEXT_TABLE_H

#include "buffer.h"
#include "report.h"

/* Appends a value as text shows it, safe for a terminal. */
void text_add_value(value shown, buffer *out);
void text_add_table(const table *rows, buffer *out);

#endif
