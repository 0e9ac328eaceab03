/* One row of separated values, split into cells. A zeroed row is ready once it has a separator. */
#ifndef FRAMEWATCH_CSV_ROW_H
#define FRAMEWATCH_CSV_ROW_H

#include "text_input.h"

typedef struct {
    char separator; /* a space stands for any run of spaces and tabs */
    bool multiline; /* a quoted cell may run on to later lines */

    int64_t line;  /* where the row starts */
    size_t count;  /* of cells; 0 after the last row */
    bool unclosed; /* its last cell lacks the closing quote */

    const char *bytes;
    uint32_t *starts; /* of each cell in `bytes`, and of the one that would follow */
    size_t capacity;
    bool is_copy; /* `bytes` is `unquoted`, whose cells are already trimmed */
    buffer unquoted;
} csv_row;

/* Reads the next row that is not blank. Its cells are valid until the input is next used. */
bool csv_row_read(csv_row *self, text_input *input, fault *error);
/* Splits one line, which the cells borrow. */
void csv_row_split(csv_row *self, span line);
/* The same, at the separator that gives the most cells, or else at `fallback`. */
void csv_row_split_guessing(csv_row *self, span line, char fallback);
void csv_row_free(csv_row *self);

/* Without its quotes or padding, and empty past the row's end. */
static inline span csv_cell(const csv_row *self, size_t index) {
    if (index >= self->count) {
        return (span){"", 0};
    }
    span cell = {self->bytes + self->starts[index],
                 self->starts[index + 1] - self->starts[index] - 1};
    return self->is_copy ? cell : span_trim(cell);
}

/* The number of cells, without empty ones at the end. */
size_t csv_row_filled(const csv_row *self);

#define NO_COLUMN ((size_t)-1)

/* The first cell from `from` on that span_names() matches, or NO_COLUMN. */
size_t csv_row_find(const csv_row *self, const char *name, size_t from);

#endif
