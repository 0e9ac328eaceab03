/* The tables of a comparison. */
#ifndef FRAMEWATCH_CHANGE_TABLES_H
#define FRAMEWATCH_CHANGE_TABLES_H

#include "comparison.h"
#include "report.h"

/* `metrics`: a row for each figure. `title` is "" for none, and null to keep it out of text. */
void change_table_of_pair(const pairing *pair, const char *title, report *out);
/* Text only: a column for each pair, against their one base. */
void change_table_of_sides(const pairing *pairs, size_t count, report *out);

/* Text only: a row for each cell. `problem` is null for a cell that can be judged. */
table *change_table_of_cells(const char *by, report *out);
void change_table_add_cell(table *rows, const char *name, const pairing *pair, const char *problem);

#endif
