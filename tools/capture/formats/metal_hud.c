/* Apple's Metal Performance HUD, with MTL_HUD_LOG_ENABLED=1. Amid whatever else the game logs, it
 * writes a line about once a second:
 *
 *     2024-03-09 10:05:00.100 game[700:1] metal-HUD: 21,0,410.5,16.67,4.79,33.33,3.19
 *
 * That is a frame counter, two figures whose meaning differs between versions, and then each
 * frame's interval and GPU time in milliseconds. All the lines are read first, since only the
 * counter's steps show three things:
 *
 * - The system's log has each line twice. The copy has the same counter.
 * - Some versions write each frame twice. The counter then advances by half the pairs.
 * - Where it advances by more than the pairs, a line was lost or cut, and those frames are dropped.
 */
#include "alloc.h"
#include "capture_facts.h"
#include "capture_format.h"
#include "decimal.h"
#include "stream_choice.h"

#include <ctype.h>
#include <inttypes.h>

static const char LABEL[] = "metal-HUD:";

enum {
    LEADING_FIGURES = 3,
};

/* No game has drawn this many frames, and sums of such counters stay far from overflow. */
static const double MOST_COUNTER = 1e10;

typedef struct {
    int64_t counter;
    size_t first;  /* of its times */
    int64_t pairs; /* that are whole */
    bool is_cut;
} hud_line;

typedef struct {
    stream_choice streams;
    hud_line *lines;
    size_t line_count;
    double *times_us; /* an interval and a GPU time, by turns */
    size_t time_count;
    bool has_hidden_times;
    int64_t fell_line;
} hud_log;

static bool is_log(span opening) {
    return span_after(opening, LABEL).bytes != NULL;
}

/* From "DATE TIME name[pid:thread]". Xcode's console leaves that out. */
static stream_key process_of(span prefix) {
    span name = span_take(&prefix, '['), pid = {prefix.bytes, 0};
    while (pid.length < prefix.length && isdigit((unsigned char)prefix.bytes[pid.length])) {
        pid.length++;
    }
    span from_time = span_after(name, ":");
    if (from_time.bytes) {
        span_take(&from_time, ' ');
        name = from_time;
    }
    return pid.length > 0 ? (stream_key){pid, span_of(""), span_trim(name)}
                          : (stream_key){span_of("0"), span_of(""), span_of("")};
}

/* The system's log ends a line in <private>, or in <…> if it is long. JSON ends it in a quote. */
static span before_ending(span text) {
    size_t length = 0;
    while (length < text.length && !strchr("<\"\\", text.bytes[length])) {
        length++;
    }
    while (length > 0 && strchr(",;\t ", text.bytes[length - 1])) {
        length--; /* a spreadsheet pads its shorter rows */
    }
    return span_trim((span){text.bytes, length});
}

static bool add_line(hud_log *log, span text, const text_input *input, fault *error) {
    span rest = before_ending(text);
    bool is_marked_cut = span_after(text, "<").bytes != NULL;
    hud_line line = {.first = log->time_count};
    char separator = (char)(span_after(rest, ";").bytes    ? ';'
                            : span_after(rest, "\t").bytes ? '\t'
                                                           : ',');
    log->has_hidden_times |= span_after(text, "<private>").bytes != NULL;
    for (int at = 0, places = 0; rest.length; at++) {
        span cell = span_take(&rest, separator);
        decimal number;
        bool is_number = decimal_parse(cell, &number) == CELL_NUMBER;
        if (!rest.length && (is_marked_cut || !input->line_ended) && number.places < places) {
            line.is_cut = true;
            break;
        }
        places = number.places;
        double time_us = is_number ? capture_duration_us(&number) : UNKNOWN;
        if (at == 0) {
            double counter = is_number ? decimal_value(&number) : -1;
            if (counter < 0 || counter > MOST_COUNTER) {
                return true; /* one of the HUD's other messages */
            }
            line.counter = (int64_t)counter;
        } else if (at >= LEADING_FIGURES && is_known(time_us)) {
            APPEND(log->times_us, log->time_count, time_us);
        } else if (at >= LEADING_FIGURES) {
            return fail(error, FAULT_INPUT,
                        "line %" PRId64 ": %s is not a time in milliseconds. Remove the line.",
                        input->line, span_quote(cell).text);
        }
    }
    line.pairs = (int64_t)(log->time_count - line.first) / 2;
    line.is_cut |= is_marked_cut || (log->time_count - line.first) % 2 == 1;
    int64_t last = log->line_count ? log->lines[log->line_count - 1].counter : -1;
    if (line.pairs > 0 && line.counter != last) {
        APPEND(log->lines, log->line_count, line);
        log->fell_line = line.counter < last && !log->fell_line ? input->line : log->fell_line;
    }
    return true;
}

static bool read_lines(hud_log *log, text_input *input, fault *error) {
    input->holding = false;
    span line;
    while (text_input_line(input, &line, error)) {
        if (!line.bytes) {
            return true;
        }
        span text = span_after(line, LABEL);
        if (text.bytes) {
            stream_key key = process_of((span){line.bytes, line.length - text.length});
            bool keep;
            if (!stream_choice_offer(&log->streams, &key, input->line, &keep, error) ||
                (keep && !add_line(log, text, input, error))) {
                return false;
            }
        }
    }
    return false;
}

/* How many steps of the counter fit the pairs of the line before them, or of the line after. */
static size_t fitting_steps(const hud_log *log, int64_t pairs_a_frame, size_t after) {
    size_t fitting = 0;
    for (size_t i = 0; i + 1 < log->line_count; i++) {
        int64_t step = log->lines[i + 1].counter - log->lines[i].counter;
        fitting += step * pairs_a_frame == log->lines[i + after].pairs;
    }
    return fitting;
}

/* Whether the pairs come in equal couples. Pairs that are all alike show nothing. */
static bool has_twin_pairs(const hud_log *log) {
    bool varies = false;
    for (size_t i = 0; i < log->line_count; i++) {
        const hud_line *line = &log->lines[i];
        for (int64_t pair = 0; pair + 1 < line->pairs; pair += 2) {
            const double *times = log->times_us + line->first + 2 * pair;
            if (times[0] != times[2] || times[1] != times[3]) {
                return false;
            }
            varies |= times[0] != log->times_us[0] || times[1] != log->times_us[1];
        }
    }
    return varies;
}

static void add_frames(const hud_log *log, source_info *info, frames *set) {
    size_t once = fitting_steps(log, 1, 0) + fitting_steps(log, 1, 1);
    size_t twice = fitting_steps(log, 2, 0) + fitting_steps(log, 2, 1);
    int64_t stride = twice > once || (twice == once && has_twin_pairs(log)) ? 2 : 1;
    /* Whether the counter is that of a line's last frame, and not its first. */
    size_t after = fitting_steps(log, stride, 1) > fitting_steps(log, stride, 0);
    int64_t number = 0, start_us = 0, cut_lines = 0;
    series *gpu = frames_ensure_series(set, SERIES_TRACK, "gpu");
    for (size_t i = 0; i < log->line_count; i++) {
        const hud_line *line = &log->lines[i];
        for (int64_t pair = 0; pair < line->pairs; pair += stride) {
            const double *times = log->times_us + line->first + 2 * pair;
            if (times[0] > 0) { /* the first frame has no interval */
                size_t row = frames_add_rows(set, 1);
                set->number[row] = number++;
                set->start_us[row] = start_us;
                set->frame_us[row] = times[0];
                gpu->values[row] = times[1];
                start_us += (int64_t)times[0];
            }
        }
        cut_lines += line->is_cut;
        if (i + 1 < log->line_count && !log->fell_line) {
            int64_t held = (line[after].pairs + stride - 1) / stride;
            int64_t missing = line[1].counter - line->counter - held;
            /* A few more may be frames that were never displayed, whose time is in the next. */
            if (missing > (line[after].is_cut ? 0 : held / 2)) {
                frames_add_gap(set, (frame_range){number, number + missing});
                number += missing;
            }
        }
    }
    if (stride > 1) {
        source_info_add_note(info, "The log has each frame twice, and each is counted once.");
    }
    capture_note_count(info, "Lines that are cut off lack their last frames", cut_lines);
    if (log->fell_line) {
        source_info_add_note(info,
                             "The frame counter falls at line %" PRId64 ", so the log may mix "
                             "several runs or windows. They are read as one.",
                             log->fell_line);
    }
}

static bool read_log(text_input *input, const file_options *options, source_info *info, frames *set,
                     fault *error) {
    if (options->column) {
        return fail(error, FAULT_USAGE, "a Metal HUD log has no columns. Leave out --column.");
    }
    hud_log log = {.streams = {.wanted = options->stream}};
    bool ok = read_lines(&log, input, error) && stream_choice_settle(&log.streams, info, error);
    if (ok) {
        add_frames(&log, info, set);
        info->format = alloc_text(METAL_HUD_FORMAT.name);
        info->column = alloc_text("frame interval");
        ok = set->count > 0 ||
             fail(error, FAULT_INPUT,
                  "this Metal HUD log has no frame times%s. Run the game with MTL_HUD_ENABLED=1 "
                  "MTL_HUD_LOG_ENABLED=1, and save its standard error or Xcode's console.",
                  log.has_hidden_times ? ", since the system's log hides them as <private>" : "");
    }
    stream_choice_free(&log.streams);
    free(log.lines);
    free(log.times_us);
    return ok;
}

const capture_format METAL_HUD_FORMAT = {.name = "Metal HUD", .fits = is_log, .read = read_log};
