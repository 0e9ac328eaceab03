/* Writes a report, or a failure, in each output format. Each ends with a line break. */
#ifndef FRAMEWATCH_RENDER_H
#define FRAMEWATCH_RENDER_H

#include "buffer.h"
#include "report.h"

/* What a terminal can show. Zeroed, it is plain ASCII. */
typedef struct {
    bool unicode;
    bool colour;
} text_style;

void render_styled_text(const report *shown, text_style style, buffer *out);
static inline void render_text(const report *shown, buffer *out) {
    render_styled_text(shown, (text_style){0}, out);
}

void render_json(const report *shown, buffer *out);
/* What text shows, for a pull request. */
void render_markdown(const report *shown, buffer *out);
/* A test case for each row of a table that has the columns `rule`, `passed` and `message`. */
void render_junit(const report *shown, buffer *out);

static inline void render_report(const report *shown, output_format format, text_style style,
                                 buffer *out) {
    if (format == OUTPUT_TEXT) {
        render_styled_text(shown, style, out);
    } else {
        (format == OUTPUT_JSON       ? render_json
         : format == OUTPUT_MARKDOWN ? render_markdown
                                     : render_junit)(shown, out);
    }
}

void render_text_fault(const fault *error, buffer *out);
void render_json_fault(const fault *error, buffer *out);
/* A suite whose one case is an error, since CI servers take an empty file for no tests at all. */
void render_junit_fault(const fault *error, buffer *out);

#endif
