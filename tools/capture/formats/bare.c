/* A column of numbers with no header. */
#include "csv_reader.h"

static bool is_one_column(const csv_row *first, const csv_row *second) {
    (void)second;
    return csv_row_filled(first) == 1;
}

const capture_format BARE_FORMAT = {
    .name = "bare column",
    .tried = TRIED_LATE, /* SurfaceFlinger's first line is one number too */
    .rules = (const column_rule[]){{"milliseconds", USE_FRAME_TIME, .unit = IN_MS}, {0}},
    .implied_header = "milliseconds",
    .starts_with = is_one_column,
    .finish = csv_doubt_unit,
};
