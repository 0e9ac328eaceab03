#include "block.h"

#include "alloc.h"
#include "column_codec.h"
#include "text.h"

#include <stdatomic.h>
#include <string.h>
#include <zstd.h>

enum {
    COMPRESSION_LEVEL = 1, /* the gain is nearly all in the Huffman coding, which each level has */
    MOST_PLAIN_BYTES = 64 << 20, /* far above the widest block that the limits allow */
};

/* Frame numbers, times and amounts are exact in a double. */
static const uint64_t LARGEST = UINT64_C(1) << 53;

static void add_text(buffer *out, const char *text) {
    varint_add_bytes(out, text, strlen(text));
}

static void add_range(buffer *out, frame_range range) {
    varint_add(out, (uint64_t)range.first);
    varint_add(out, (uint64_t)(range.end - range.first));
}

static void add_lists(const frames *set, buffer *out) {
    for (event_kind kind = 0; kind <= EVENT_GAP; kind++) {
        const event_list *list = &set->events[kind];
        varint_add(out, list->count);
        for (size_t i = 0; i < list->count; i++) {
            const frame_event *one = &list->items[i];
            if (kind == EVENT_MARKER) {
                varint_add(out, (uint64_t)one->range.first);
            } else {
                add_range(out, one->range);
            }
            if (kind == EVENT_SECTION) {
                varint_add(out, section_is_loading(one));
            }
            if (kind != EVENT_GAP) {
                add_text(out, one->text);
            }
        }
    }
}

/* Adds `sign` times the sum of each frame's phases. Frame time is kept as what remains after them,
 * which is small and steady. */
static void add_phases(const frames *set, double sign, double *frame_us) {
    for (size_t i = 0; i < set->series_count && set->series[i].type == SERIES_PHASE; i++) {
        const double *phase_us = set->series[i].values;
        for (size_t row = 0; row < set->count; row++) {
            frame_us[row] += is_known(phase_us[row]) ? sign * phase_us[row] : 0;
        }
    }
}

/* After the first row, numbers and starts are kept as their distance from what would follow. */
static void add_rows(const frames *set, bool thorough, buffer *out) {
    double *column = alloc_zeroed(set->count, sizeof *column);
    varint_add(out, (uint64_t)set->number[0]);
    varint_add(out, zigzag(set->start_us[0]));
    for (size_t row = 1; row < set->count; row++) {
        column[row] = (double)(set->number[row] - set->number[row - 1] - 1);
    }
    column_encode(column, set->count, thorough, out);
    for (size_t row = 1; row < set->count; row++) {
        column[row] =
            (double)(set->start_us[row] - set->start_us[row - 1]) - set->frame_us[row - 1];
    }
    column_encode(column, set->count, thorough, out);
    memcpy(column, set->frame_us, set->count * sizeof *column);
    add_phases(set, -1, column);
    column_encode(column, set->count, thorough, out);
    free(column);
}

/* `cuts`, if not null, receives the end of each series' bytes. */
static void add_body(const frames *set, size_t *cuts, buffer *out) {
    varint_add(out, set->count);
    add_lists(set, out);
    if (set->count == 0) {
        return;
    }
    varint_add(out, set->series_count);
    for (size_t i = 0; i < set->series_count; i++) {
        varint_add(out, set->series[i].type);
        add_text(out, set->series[i].name);
        column_encode(set->series[i].values, set->count, cuts != NULL, out);
        if (cuts) {
            cuts[i] = out->length;
        }
    }
    add_rows(set, cuts != NULL, out);
}

/* Each long column gets a zstd block, and so a Huffman table, of its own. */
static void add_compressed(const buffer *body, const size_t *cuts, size_t cut_count, buffer *out) {
    enum {
        LEAST_CUT_BYTES = 256, /* a shorter column does not repay its table */
        CUT_HEADER_BYTES = 16,
    };
    /* Making a context costs as much as using it, so the last one is kept. */
    static _Atomic(ZSTD_CCtx *) spare;
    ZSTD_CCtx *packer = atomic_exchange(&spare, NULL);
    packer = packer ? packer : ZSTD_createCCtx();
    size_t room = ZSTD_compressBound(body->length) + cut_count * CUT_HEADER_BYTES;
    ZSTD_outBuffer to = {buffer_reserve(out, room), room, 0};
    ZSTD_inBuffer from = {body->bytes, 0, 0};
    bool ok = packer != NULL;
    if (ok) {
        ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
        ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, 1);
        ZSTD_CCtx_setPledgedSrcSize(packer, body->length);
    }
    for (size_t i = 0; ok && i < cut_count; i++) {
        if (cuts[i] >= from.pos + LEAST_CUT_BYTES) {
            from.size = cuts[i];
            ok = ZSTD_compressStream2(packer, &to, &from, ZSTD_e_flush) == 0;
        }
    }
    from.size = body->length;
    ok = ok && ZSTD_compressStream2(packer, &to, &from, ZSTD_e_end) == 0;
    ZSTD_freeCCtx(ok ? atomic_exchange(&spare, packer) : packer);
    if (ok) {
        buffer_resize(out, out->length + to.pos);
    } else {
        out->bytes[out->length - 1] = BLOCK_PLAIN;
        buffer_add(out, body->bytes, body->length);
    }
}

void block_encode(const frames *set, block_packing packing, buffer *out) {
    varint_add(out, packing);
    if (packing == BLOCK_PLAIN) {
        add_body(set, NULL, out);
        return;
    }
    buffer body = {0};
    size_t *cuts = alloc_zeroed(set->series_count, sizeof *cuts);
    add_body(set, cuts, &body);
    add_compressed(&body, cuts, set->series_count, out);
    free(cuts);
    buffer_free(&body);
}

/* The caller frees it. */
static char *read_text(cursor *in) {
    cursor text = cursor_bytes(in);
    return text_import((const char *)text.at, cursor_left(&text));
}

/* A range that is not empty, and starts no earlier than `*least`, which it moves to its end. */
static frame_range read_range(cursor *in, int64_t *least) {
    frame_range range = {(int64_t)cursor_at_most(in, LARGEST), 0};
    range.end = range.first + (int64_t)cursor_at_most(in, LARGEST - (uint64_t)range.first);
    in->failed |= range.first < *least || range.first == range.end;
    *least = range.end;
    return range;
}

static void read_lists(cursor *in, frames *set) {
    int64_t least = 0;
    for (uint64_t left = cursor_varint(in); left > 0 && !in->failed; left--) {
        int64_t frame = (int64_t)cursor_at_most(in, LARGEST);
        char *text = read_text(in);
        in->failed |= frame < least;
        least = frame;
        if (!in->failed) {
            frames_add_marker(set, frame, text);
        }
        free(text);
    }
    least = 0;
    for (uint64_t left = cursor_varint(in); left > 0 && !in->failed; left--) {
        frame_range range = read_range(in, &least);
        bool loading = cursor_at_most(in, 1);
        char *name = read_text(in);
        if (!in->failed) {
            frames_add_section(set, range, name, loading);
        }
        free(name);
    }
    least = 0;
    for (uint64_t left = cursor_varint(in); left > 0 && !in->failed; left--) {
        frame_range range = read_range(in, &least);
        if (!in->failed) {
            frames_add_gap(set, range);
        }
    }
}

static bool is_amount(double number) {
    return number >= 0 && number <= (double)LARGEST && (double)(int64_t)number == number;
}

static void read_series(cursor *in, frames *set) {
    for (uint64_t left = cursor_at_most(in, BLOCK_MAX_SERIES); left > 0 && !in->failed; left--) {
        series_type type = (series_type)cursor_at_most(in, SERIES_TYPE_COUNT - 1);
        char *name = read_text(in);
        in->failed |= series_type_is_named(type) != (name[0] != '\0');
        double *values = frames_ensure_series(set, type, name)->values;
        free(name);
        column_decode(in, values, set->count);
        for (size_t row = 0; row < set->count && type != SERIES_COUNTER; row++) {
            in->failed |= is_known(values[row]) && !is_amount(values[row]);
        }
    }
}

static void read_rows(cursor *in, frames *set) {
    double *skipped = alloc_zeroed(2 * set->count, sizeof *skipped);
    double *delay_us = skipped + set->count;
    double number = (double)cursor_varint(in) - 1;
    double start_us = (double)unzigzag(cursor_varint(in));
    column_decode(in, skipped, set->count);
    column_decode(in, delay_us, set->count);
    column_decode(in, set->frame_us, set->count);
    if (!in->failed) {
        add_phases(set, 1, set->frame_us);
    }
    for (size_t row = 0; row < set->count && !in->failed; row++) {
        double step_us = row > 0 ? set->frame_us[row - 1] + delay_us[row] : 0;
        number += 1 + skipped[row];
        start_us += step_us;
        in->failed = !is_amount(skipped[row]) || !is_amount(number + 1) || !is_amount(step_us) ||
                     !is_amount(fabs(start_us)) || !is_amount(set->frame_us[row]);
        set->number[row] = in->failed ? 0 : (int64_t)number;
        set->start_us[row] = in->failed ? 0 : (int64_t)start_us;
    }
    free(skipped);
}

static bool read_body(cursor in, frames *set) {
    size_t count = (size_t)cursor_at_most(&in, BLOCK_MAX_ROWS);
    read_lists(&in, set);
    if (count > 0) {
        frames_add_rows(set, count);
        read_series(&in, set);
        read_rows(&in, set);
    }
    return !in.failed && cursor_left(&in) == 0;
}

static bool read_compressed(cursor in, frames *set) {
    unsigned long long size = ZSTD_getFrameContentSize(in.at, cursor_left(&in));
    if (size > MOST_PLAIN_BYTES) {
        return false;
    }
    char *body = alloc_resize(NULL, (size_t)size, 1);
    bool ok = ZSTD_decompress(body, (size_t)size, in.at, cursor_left(&in)) == size &&
              read_body(cursor_over(body, (size_t)size), set);
    free(body);
    return ok;
}

bool block_decode(const void *bytes, size_t length, frames *set, fault *error) {
    frames_clear(set);
    cursor in = cursor_over(bytes, length);
    bool is_compressed = cursor_at_most(&in, BLOCK_COMPRESSED) == BLOCK_COMPRESSED;
    if (is_compressed ? read_compressed(in, set) : read_body(in, set)) {
        return true;
    }
    frames_clear(set);
    return fail(error, FAULT_INPUT, "a block of frames is damaged");
}
