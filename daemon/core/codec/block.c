/* A block is made in two steps.
 *
 * 1. The body is written as small numbers. Each column takes its shortest form (column_codec.c).
 *    What can be worked out is stored as its difference from that: a frame of 16,670 us whose
 *    phases sum to 16,650 is stored as 20, and one that starts as the last ended has a start of 0.
 * 2. Unless it is plain, zstd compresses the body, mostly by giving common bytes shorter codes.
 *
 * The body is a row count and then parts, each with a tag and a length. A reader skips a part whose
 * tag, series type or event kind it does not know, so adding one needs no new version. Version 1
 * has the same columns in a fixed order, with no tags.
 *
 * Decoding trusts nothing. A length, an order or a value that breaks a rule of frames.h fails the
 * cursor, and then the whole block is refused. */
#include "block.h"

#include "alloc.h"
#include "column_codec.h"
#include "event_codec.h"

#include <assert.h>
#include <stdatomic.h>
#include <string.h>
#include <zstd.h>

enum {
    COMPRESSION_LEVEL = 1, /* the gain is nearly all in the Huffman coding, which each level has */
    MOST_PLAIN_BYTES = 64 << 20, /* far above the widest block that the limits allow */
};

/* These numbers are stored. */
typedef enum {
    PART_EVENTS,
    PART_SERIES,
    PART_ROWS, /* after every series, since it needs the phases */
} part_tag;

static const series_type LAST_V1_SERIES = SERIES_RESIDENT;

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

static void add_series(const series *column, size_t count, bool thorough, buffer *out) {
    varint_add(out, column->type);
    varint_add_text(out, column->name);
    column_encode(column->values, count, thorough, out);
}

/* Leaves one byte for the part's length, and returns where its contents start. */
static size_t begin_part(part_tag tag, buffer *out) {
    varint_add(out, tag);
    varint_add(out, 0);
    return out->length;
}

static void end_part(size_t start, buffer *out) {
    char length[VARINT_MAX_BYTES];
    size_t contents = out->length - start;
    size_t more = (size_t)(varint_write(length, contents) - length) - 1;
    buffer_reserve(out, more);
    memmove(out->bytes + start + more, out->bytes + start, contents);
    memcpy(out->bytes + start - 1, length, more + 1);
    buffer_resize(out, out->length + more);
}

/* `cuts` is null for a plain block. Otherwise it receives the end of each series' bytes. */
static void add_body(const frames *set, size_t *cuts, buffer *out) {
    varint_add(out, set->count);
    for (event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        if (set->events[kind].count > 0) {
            size_t start = begin_part(PART_EVENTS, out);
            varint_add(out, kind);
            events_encode(&set->events[kind], out);
            end_part(start, out);
        }
    }
    if (set->count == 0) {
        return;
    }
    for (size_t i = 0; i < set->series_count; i++) {
        size_t start = begin_part(PART_SERIES, out);
        add_series(&set->series[i], set->count, cuts != NULL, out);
        end_part(start, out);
        if (cuts) {
            cuts[i] = out->length;
        }
    }
    size_t start = begin_part(PART_ROWS, out);
    add_rows(set, cuts != NULL, out);
    end_part(start, out);
}

static void add_body_v1(const frames *set, size_t *cuts, buffer *out) {
    varint_add(out, set->count);
    events_encode_v1(set, out);
    if (set->count == 0) {
        return;
    }
    size_t series_count = 0;
    while (series_count < set->series_count && set->series[series_count].type <= LAST_V1_SERIES) {
        series_count++;
    }
    varint_add(out, series_count);
    for (size_t i = 0; i < series_count; i++) {
        add_series(&set->series[i], set->count, cuts != NULL, out);
        if (cuts) {
            cuts[i] = out->length;
        }
    }
    add_rows(set, cuts != NULL, out);
}

/* Each long column gets a zstd block, and so a Huffman table, of its own. If zstd fails, this adds
 * nothing. */
static bool add_compressed(const buffer *body, const size_t *cuts, size_t cut_count, buffer *out) {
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
    buffer_resize(out, out->length + (ok ? to.pos : 0));
    return ok;
}

/* The first byte is 0 or 1 in version 1, and 2 or 3 in version 2. The odd ones are compressed. */
static void add_first_byte(format_version version, block_packing packing, buffer *out) {
    varint_add(out, 2 * (version - FORMAT_V1) + packing);
}

void block_encode(const frames *set, format_version version, block_packing packing, buffer *out) {
    assert(version >= FORMAT_V1 && version <= FORMAT_NEWEST);
    void (*add)(const frames *, size_t *, buffer *) = version == FORMAT_V1 ? add_body_v1 : add_body;
    if (packing == BLOCK_COMPRESSED) {
        buffer body = {0};
        size_t *cuts = alloc_zeroed(set->series_count, sizeof *cuts);
        add(set, cuts, &body);
        add_first_byte(version, BLOCK_COMPRESSED, out);
        bool ok = add_compressed(&body, cuts, set->series_count, out);
        free(cuts);
        buffer_free(&body);
        if (ok) {
            return;
        }
        buffer_resize(out, out->length - 1);
    }
    add_first_byte(version, BLOCK_PLAIN, out);
    add(set, NULL, out);
}

static bool is_amount(double number) {
    return number >= 0 && number <= (double)LARGEST_EXACT && (double)(int64_t)number == number;
}

static void read_series(cursor *in, series_type type, frames *set) {
    char *name = cursor_text(in);
    in->failed |= series_type_is_named(type) != (name[0] != '\0');
    double *values = frames_ensure_series(set, type, name)->values;
    free(name);
    column_decode(in, values, set->count);
    for (size_t row = 0; row < set->count && type != SERIES_COUNTER; row++) {
        in->failed |= is_known(values[row]) && !is_amount(values[row]);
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

static void read_parts(cursor *in, frames *set) {
    bool needs_rows = set->count > 0;
    size_t series_count = 0;
    while (cursor_left(in) > 0 && !in->failed) {
        uint64_t tag = cursor_varint(in);
        cursor part = cursor_bytes(in);
        uint64_t type = tag == PART_EVENTS || tag == PART_SERIES ? cursor_varint(&part) : 0;
        if (tag == PART_EVENTS && type < EVENT_KIND_COUNT) {
            events_decode(&part, (event_kind)type, set);
        } else if (tag == PART_SERIES && type < SERIES_TYPE_COUNT) {
            in->failed |= !needs_rows || ++series_count > BLOCK_MAX_SERIES;
            read_series(&part, (series_type)type, set);
        } else if (tag == PART_ROWS && needs_rows) {
            read_rows(&part, set);
            needs_rows = false;
        } else {
            in->failed |= tag == PART_ROWS;
            continue;
        }
        in->failed |= part.failed || cursor_left(&part) > 0;
    }
    in->failed |= needs_rows;
}

static void read_parts_v1(cursor *in, frames *set) {
    events_decode_v1(in, set);
    if (set->count == 0) {
        return;
    }
    for (uint64_t left = cursor_at_most(in, BLOCK_MAX_SERIES); left > 0 && !in->failed; left--) {
        read_series(in, (series_type)cursor_at_most(in, LAST_V1_SERIES), set);
    }
    read_rows(in, set);
}

static bool read_body(cursor in, format_version version, frames *set) {
    frames_add_rows(set, (size_t)cursor_at_most(&in, BLOCK_MAX_ROWS));
    (version == FORMAT_V1 ? read_parts_v1 : read_parts)(&in, set);
    return !in.failed && cursor_left(&in) == 0;
}

static bool read_compressed(cursor in, format_version version, frames *set) {
    unsigned long long size = ZSTD_getFrameContentSize(in.at, cursor_left(&in));
    if (size > MOST_PLAIN_BYTES) {
        return false;
    }
    char *body = alloc_resize(NULL, (size_t)size, 1);
    bool ok = ZSTD_decompress(body, (size_t)size, in.at, cursor_left(&in)) == size &&
              read_body(cursor_over(body, (size_t)size), version, set);
    free(body);
    return ok;
}

bool block_decode(const void *bytes, size_t length, frames *set, fault *error) {
    frames_clear(set);
    cursor in = cursor_over(bytes, length);
    uint64_t first_byte = cursor_at_most(&in, 2 * FORMAT_NEWEST - 1);
    format_version version = (format_version)(FORMAT_V1 + first_byte / 2);
    if ((first_byte % 2 == BLOCK_COMPRESSED ? read_compressed : read_body)(in, version, set)) {
        return true;
    }
    frames_clear(set);
    return fail(error, FAULT_INPUT, "a block of frames is damaged");
}
