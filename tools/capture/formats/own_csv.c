#include "own_csv.h"

#include "alloc.h"
#include "csv_reader.h"

#define SERIES_RULE(series, wire, name, unit, scope, key, csv)                                     \
    {csv, USE_SERIES, (unit) == AMOUNT_US ? IN_MS : 0, .type = (series)},
// clang-format off
static const column_rule RULES[] = {
    {"frame_ms", .use = USE_FRAME_TIME, .unit = IN_MS},
    {"frame", .use = USE_FRAME_NUMBER},
    {"time_s", .use = USE_START, .unit = IN_SECONDS},
    EACH_COLUMN_TYPE(SERIES_RULE)
    {"section", .use = USE_SECTION},
    {"marker", .use = USE_MARKER},
    {0},
};
// clang-format on

static const char GPU_HEADER[] = "gpu_ms";
static const char GPU_TRACK[] = "gpu";
static const char DURATION_SUFFIX[] = "_ms";
static const char *const PREFIXES[] = {
    [SERIES_PHASE] = "phase.", [SERIES_TRACK] = "track.", [SERIES_COUNTER] = "counter."};
/* The one role that a header keeps, since no name implies it. */
static const char BACKGROUND_PREFIX[] = "background_track.";

static const char LOADING[] = "loading";
static const char LOADING_PREFIX[] = "loading:";
static const char PLAY_PREFIX[] = "play:";

static bool is_among(char letter, const char *letters) {
    return letter && strchr(letters, letter);
}

/* Whether a spreadsheet would take it for a formula, a number or a date. Apostrophes before such
 * text count too, so that the guard can be told from them. */
static bool needs_guard(span text) {
    while (span_starts_with(text, "'")) {
        text = span_from(text, 1);
    }
    text = span_trim(text);
    size_t numeric = 0;
    while (numeric < text.length && is_among(text.bytes[numeric], "0123456789.,:/-%eE ")) {
        numeric++;
    }
    return !text.length || is_among(text.bytes[0], "=+-@") ||
           (numeric == text.length && !is_among(text.bytes[0], "eE"));
}

static void add_guarded(buffer *out, const char *text) {
    buffer_add_text(out, needs_guard(span_of(text)) ? "'" : "");
    text_add_printable(out, text);
}

static span unguarded(span cell) {
    return span_starts_with(cell, "'") && needs_guard(cell) ? span_from(cell, 1) : cell;
}

static bool names_background_track(span header) {
    return span_starts_with(header, BACKGROUND_PREFIX) && span_ends_with(header, DURATION_SUFFIX) &&
           header.length > strlen(BACKGROUND_PREFIX) + strlen(DURATION_SUFFIX);
}

/* The series that a header names, unless it is reserved. */
static series_type parse_header(span header, span *name) {
    if (span_names(header, GPU_HEADER)) {
        *name = span_of(GPU_TRACK);
        return SERIES_TRACK;
    }
    *name = header;
    series_type type = SERIES_COUNTER;
    size_t suffix_length = strlen(DURATION_SUFFIX);
    if (span_ends_with(header, DURATION_SUFFIX) && header.length > suffix_length &&
        !span_starts_with(header, PREFIXES[SERIES_COUNTER])) {
        name->length -= suffix_length;
        if (names_background_track(header)) {
            *name = span_from(*name, strlen(BACKGROUND_PREFIX));
            return SERIES_TRACK;
        }
        type = span_starts_with(header, PREFIXES[SERIES_TRACK]) ? SERIES_TRACK : SERIES_PHASE;
    }
    if (span_starts_with(*name, PREFIXES[type]) && name->length > strlen(PREFIXES[type])) {
        *name = span_from(*name, strlen(PREFIXES[type]));
    }
    return type;
}

/* "Draw Calls" becomes draw_calls, and "Render (ms)" render_ms. */
static void add_snake_case(buffer *out, span header) {
    bool apart = false;
    for (size_t i = 0; i < header.length; i++) {
        char letter = header.bytes[i];
        if (is_among(letter, " _-()[]")) {
            apart = out->length > 0;
        } else {
            buffer_printf(out, "%s%c", apart ? "_" : "",
                          letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
            apart = false;
        }
    }
}

/* Names keep their spelling, unless that of frame_ms shows that the header was restyled. */
static bool classify(const csv_row *header, span cell, column_rule *rule, buffer *name) {
    const char *required = RULES[0].header;
    buffer restyled = {0};
    cell = unguarded(cell);
    if (!span_equals(csv_cell(header, csv_row_find(header, required, 0)), span_of(required))) {
        add_snake_case(&restyled, cell);
        cell = span_of_buffer(&restyled);
    }
    span found;
    series_type type = parse_header(cell, &found);
    bool is_background = names_background_track(cell);
    char *valid = span_import(found);
    buffer_resize(name, 0);
    buffer_add_text(name, valid);
    free(valid);
    buffer_free(&restyled);
    *rule = (column_rule){.use = USE_SERIES,
                          .unit = type == SERIES_COUNTER ? 0 : IN_MS,
                          .type = type,
                          .is_background = is_background,
                          .name = buffer_text(name)};
    return found.length > 0;
}

/* As `export` starts a file. Its markers may quote a log that another format would claim. */
static bool is_exported(span opening) {
    return span_starts_with(opening, "frame,");
}

const capture_format OWN_CSV_FORMAT = {
    .name = "framewatch CSV",
    .tried = TRIED_EARLY, /* a counter may have any other format's headers as its name */
    .fits = is_exported,
    .read = csv_read,
    .signatures = {{.headers = {"frame_ms"}}},
    .rules = RULES,
    .is_own = true,
    .classify = classify,
};

static bool reads_back(const char *header, const series *column) {
    for (const column_rule *rule = RULES; rule->header; rule++) {
        if (span_names(span_of(header), rule->header)) {
            return false;
        }
    }
    span name;
    return parse_header(span_of(header), &name) == column->type &&
           span_equals(name, span_of(column->name));
}

void own_csv_spell_header(const series *column, buffer *out) {
    if (!series_type_is_named(column->type)) {
        for (const column_rule *rule = RULES; rule->header; rule++) {
            bool fits = rule->use == USE_SERIES && rule->type == column->type;
            buffer_add_text(out, fits ? rule->header : "");
        }
        return;
    }
    bool is_background = column->role == ROLE_BACKGROUND;
    const char *prefix = is_background ? BACKGROUND_PREFIX : PREFIXES[column->type];
    buffer full = {0};
    buffer_printf(&full, "%s%s%s", prefix, column->name,
                  column->type == SERIES_COUNTER ? "" : DURATION_SUFFIX);
    const char *brief = full.bytes + strlen(prefix);
    add_guarded(out, !is_background && reads_back(brief, column) ? brief : full.bytes);
    buffer_free(&full);
}

static bool says_loading(span name) {
    return span_is(name, LOADING) || span_starts_with(name, LOADING_PREFIX);
}

/* Whether a section that is not loading needs a prefix to say so. */
static bool needs_play_prefix(span name) {
    while (span_starts_with(name, PLAY_PREFIX)) {
        name = span_from(name, strlen(PLAY_PREFIX));
    }
    return says_loading(name);
}

void own_csv_spell_section(const frame_event *part, buffer *out) {
    span name = span_of(part->text);
    if (section_is_loading(part) ? !span_is(name, LOADING) : needs_play_prefix(name)) {
        buffer_add_text(out, section_is_loading(part) ? LOADING_PREFIX : PLAY_PREFIX);
        text_add_printable(out, part->text);
    } else {
        add_guarded(out, part->text);
    }
}

void own_csv_add_section(frames *set, int64_t number, span cell) {
    bool loading = says_loading(cell);
    if (loading) {
        size_t length = strlen(LOADING_PREFIX);
        cell = cell.length > length ? span_from(cell, length) : (span){cell.bytes, strlen(LOADING)};
    } else {
        cell = needs_play_prefix(cell) ? span_from(cell, strlen(PLAY_PREFIX)) : unguarded(cell);
    }
    if (cell.length) {
        char *name = span_import(cell);
        frames_add_section(set, (frame_range){number, number + 1}, name, loading);
        free(name);
    }
}

void own_csv_spell_marker(const char *text, buffer *out) {
    buffer_add_text(out, out->length ? "\n" : "");
    add_guarded(out, text);
}

void own_csv_add_markers(frames *set, int64_t number, span cell) {
    while (cell.length) {
        span line = span_take(&cell, '\n');
        if (line.length) {
            char *text = span_import(unguarded(line));
            frames_add_marker(set, number, text);
            free(text);
        }
    }
}
