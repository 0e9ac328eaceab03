/* MSI Afterburner's hardware monitoring log, which is refused. A row is a sample, about one a
 * second, and its Frametime is the longest frame since the last. Read as frames, 63 FPS would
 * give 17. */
#include "capture_format.h"

#include "decimal.h"

enum {
    TITLE_BYTES = 2048, /* leaves room for a few lines that someone typed above it */
    FIRST_RECORDS = 3,  /* the title, the GPUs, and the sensors' names */
};

/* Each line starts with the kind of its record and the time, as in "02, 09-03-2024 10:05:00,". */
static bool is_record(span line, int kind) {
    csv_row row = {0};
    csv_row_split_guessing(&row, line, ',');
    bool fits = cell_number(csv_cell(&row, 0)) == kind && span_after(csv_cell(&row, 1), ":").bytes;
    csv_row_free(&row);
    return fits;
}

/* The records tell a log whose title is in another language. */
static bool is_log(span opening) {
    span top = {opening.bytes, opening.length < TITLE_BYTES ? opening.length : TITLE_BYTES};
    if (span_after(top, "Hardware monitoring log v").bytes) {
        return true;
    }
    int kind = 0;
    while (kind < FIRST_RECORDS && is_record(span_take(&top, '\n'), kind)) {
        kind++;
    }
    return kind == FIRST_RECORDS;
}

#define USE_PRESENTMON "Record every frame with PresentMon or CapFrameX."

static bool refuse(text_input *input, const file_options *options, source_info *info, frames *set,
                   fault *error) {
    (void)input, (void)options, (void)info, (void)set;
    return fail(error, FAULT_INPUT,
                "this is an MSI Afterburner log. Its rows are samples, usually one a second, and "
                "not frames. " USE_PRESENTMON);
}

const capture_format AFTERBURNER_FORMAT = {
    .name = "MSI Afterburner",
    .fits = is_log,
    .read = refuse,
    .near_misses = {{" benchmark completed, ",
                     "this is MSI Afterburner's summary, which has no frames. " USE_PRESENTMON}},
};
