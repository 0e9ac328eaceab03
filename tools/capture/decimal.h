/* A cell's number, kept in decimal. strtod() cannot serve: it reads one decimal mark, the locale's,
 * and a spreadsheet may write either. Its double also rounds 2.0035 ms down, to 2,003 us. */
#ifndef FRAMEWATCH_DECIMAL_H
#define FRAMEWATCH_DECIMAL_H

#include "span.h"

#include <stdint.h>

/* Its value is digits * 10^exponent. */
typedef struct {
    uint64_t digits; /* the first 19 that matter */
    int exponent;
    bool negative;
    char mark;  /* '.' or ',' as written, or 0 */
    int places; /* digits after the mark */
} decimal;

typedef enum {
    CELL_NUMBER,
    CELL_UNKNOWN, /* empty, NA or the like */
    CELL_TEXT,
} cell_kind;

cell_kind decimal_parse(span cell, decimal *number);

/* The number times 10^power, to the nearest, with halves away from zero. False if it is too big. */
bool decimal_round(const decimal *number, int power, int64_t *whole);
/* The nearest double, which may be infinite. */
double decimal_value(const decimal *number);
/* The same from a cell, or NaN if that holds no number. */
double cell_number(span cell);

#endif
