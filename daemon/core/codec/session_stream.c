#include "session_stream.h"

#include "alloc.h"
#include "frame_samples.h"
#include "info_codec.h"
#include "names_codec.h"

#include <string.h>

/* The high byte and the line break show a file that was moved as text. The version follows. */
static const unsigned char MAGIC[] = {0x89, 'F', 'W', 'S', '\r', '\n', 0x1a};

enum {
    VERSION_AT = sizeof MAGIC,
    LENGTH_BYTES = 4,
    MOST_INFO_BYTES = 1 << 20,
    MOST_BLOCK_BYTES = 64 << 20,
    ROWS_PER_BLOCK = 4096,
};

/* Each piece is a little-endian length and its bytes. Returns where the length goes. */
static size_t begin_piece(buffer *out) {
    buffer_add(out, (char[LENGTH_BYTES]){0}, LENGTH_BYTES);
    return out->length - LENGTH_BYTES;
}

static void end_piece(buffer *out, size_t start) {
    size_t length = out->length - start - LENGTH_BYTES;
    for (size_t i = 0; i < LENGTH_BYTES; i++) {
        out->bytes[start + i] = (char)(length >> 8 * i);
    }
}

void session_stream_begin(const source_info *info, format_version version, buffer *out) {
    buffer_add(out, MAGIC, sizeof MAGIC);
    buffer_add(out, &(char){(char)version}, 1);
    size_t start = begin_piece(out);
    source_info written = *info;
    written.hang_samples = version == FORMAT_V1 ? (buffer){0} : info->hang_samples;
    info_encode(&written, out);
    end_piece(out, start);
}

void session_stream_add(const frames *set, format_version version, buffer *out) {
    frames part = {0};
    for (frame_range range = {0, 0}; range.end < INT64_MAX;) {
        size_t next = frames_row_of(set, range.end) + ROWS_PER_BLOCK;
        /* A gap stays with the frames after it. */
        range = (frame_range){range.end, next < set->count ? set->number[next - 1] + 1 : INT64_MAX};
        frames_clear(&part);
        frames_append(&part, set, range);
        size_t start = begin_piece(out);
        block_encode(&part, version, BLOCK_COMPRESSED, out);
        end_piece(out, start);
    }
    frames_free(&part);
}

void session_stream_add_names(source *from, symbol_table *sampled, format_version version,
                              buffer *out) {
    source_info_list_addresses(&from->info, sampled);
    if (version > FORMAT_V1 && sampled->address_count > 0) {
        source_name_addresses(from, sampled);
        size_t start = begin_piece(out);
        names_encode(sampled, out);
        end_piece(out, start);
    }
}

void session_stream_end(buffer *out) {
    begin_piece(out);
}

bool session_stream_detect(const void *bytes, size_t length) {
    return length >= SESSION_STREAM_MAGIC_BYTES && memcmp(bytes, MAGIC, VERSION_AT) == 0;
}

typedef struct {
    buffer bytes;
    frame_range touched; /* by its rows and events */
    int64_t least_next;  /* where the next block may start */
    int64_t last_start_us;
} held_block;

typedef struct {
    source base;
    held_block *blocks;
    size_t block_count;
    symbol_table names;
} stream_source;

static bool stream_scan(source *self, frame_range range, frames_visitor visit, void *context,
                        fault *error) {
    const stream_source *stream = (stream_source *)self;
    frames whole = {0}, part = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < stream->block_count; i++) {
        const held_block *held = &stream->blocks[i];
        frame_range shared = range_overlap(held->touched, range);
        if (shared.first < shared.end) {
            ok = block_decode(held->bytes.bytes, held->bytes.length, &whole, error);
            frames_clear(&part);
            frames_append(&part, &whole, range);
            ok = ok && visit(context, &part, error);
        }
    }
    frames_free(&whole);
    frames_free(&part);
    return ok;
}

static bool stream_frame_at(source *self, int64_t time_us, int64_t *number, fault *error) {
    const stream_source *stream = (stream_source *)self;
    *number = self->info.range.end;
    for (size_t i = 0; i < stream->block_count; i++) {
        const held_block *held = &stream->blocks[i];
        if (held->last_start_us >= time_us) {
            frames block = {0};
            bool ok = block_decode(held->bytes.bytes, held->bytes.length, &block, error);
            size_t row = frames_row_at(&block, time_us);
            *number = row < block.count ? block.number[row] : *number;
            frames_free(&block);
            return ok;
        }
    }
    return true;
}

static void stream_name_addresses(source *self, symbol_table *wanted) {
    symbol_table_fill(wanted, &((stream_source *)self)->names);
}

static void stream_release(source *self) {
    stream_source *stream = (stream_source *)self;
    for (size_t i = 0; i < stream->block_count; i++) {
        buffer_free(&stream->blocks[i].bytes);
    }
    free(stream->blocks);
    symbol_table_free(&stream->names);
}

static bool read_piece(stream_reader read, void *context, size_t most, buffer *piece,
                       fault *error) {
    unsigned char bytes[LENGTH_BYTES];
    if (!read(context, bytes, sizeof bytes, error)) {
        return false;
    }
    size_t length = 0;
    for (size_t i = 0; i < LENGTH_BYTES; i++) {
        length |= (size_t)bytes[i] << 8 * i;
    }
    if (length > most) {
        return fail(error, FAULT_INPUT, "the session is damaged: a part claims %zu bytes", length);
    }
    if (length > 0 && !read(context, buffer_reserve(piece, length), length, error)) {
        return false;
    }
    buffer_resize(piece, length);
    return true;
}

/* Checks a block and takes over its bytes. `block` is scratch. */
static bool hold_block(stream_source *stream, buffer *piece, frames *block, fault *error) {
    if (!block_decode(piece->bytes, piece->length, block, error)) {
        return false;
    }
    if (block->series_count > BLOCK_MAX_SERIES) {
        return fail(error, FAULT_LIMIT, "the session has more than %d columns", BLOCK_MAX_SERIES);
    }
    if (frames_is_empty(block)) {
        return true;
    }
    held_block held = {.bytes = *piece, .touched = frames_touched(block)};
    /* An event on the unfinished frame comes before that frame's row, which is in the next block.
     */
    held.least_next = frames_span(block).end;
    for (event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        int64_t next = events_least_next(&block->events[kind], kind);
        held.least_next = next > held.least_next ? next : held.least_next;
    }
    const held_block *before =
        stream->block_count ? &stream->blocks[stream->block_count - 1] : NULL;
    if (before && (held.touched.first < before->least_next ||
                   (block->count > 0 && block->start_us[0] < before->last_start_us))) {
        return fail(error, FAULT_INPUT, "the session is damaged: its blocks are out of order");
    }
    held.last_start_us = block->count > 0 ? block->start_us[block->count - 1]
                         : before         ? before->last_start_us
                                          : INT64_MIN;
    source_info_count(&stream->base.info, block);
    APPEND(stream->blocks, stream->block_count, held);
    *piece = (buffer){0};
    return true;
}

static bool read_header(stream_reader read, void *context, source_info *info, fault *error) {
    unsigned char magic[SESSION_STREAM_MAGIC_BYTES];
    if (!read(context, magic, sizeof magic, error)) {
        return false;
    }
    if (!session_stream_detect(magic, sizeof magic)) {
        return fail(error, FAULT_INPUT, "this is not a framewatch session");
    }
    if (magic[VERSION_AT] < FORMAT_V1 || magic[VERSION_AT] > FORMAT_NEWEST) {
        return fail(
            error, FAULT_INPUT,
            "the session has format version %d, and this framewatch reads up to version %d; "
            "use a newer framewatch",
            magic[VERSION_AT], FORMAT_NEWEST);
    }
    buffer piece = {0};
    bool ok = read_piece(read, context, MOST_INFO_BYTES, &piece, error) &&
              info_decode(buffer_text(&piece), piece.length, info, error);
    buffer_free(&piece);
    return ok;
}

source *session_stream_read(stream_reader read, void *context, fault *error) {
    stream_source *stream = alloc_zeroed(1, sizeof *stream);
    stream->base = (source){.scan = stream_scan,
                            .frame_at = stream_frame_at,
                            .release = stream_release,
                            .name_addresses = stream_name_addresses};
    frames block = {0};
    bool ok = read_header(read, context, &stream->base.info, error);
    for (bool ended = false; ok && !ended;) {
        buffer piece = {0};
        ok = read_piece(read, context, MOST_BLOCK_BYTES, &piece, error);
        ended = piece.length == 0;
        if (ok && !ended) {
            ok = piece.bytes[0] == NAMES_FIRST_BYTE && stream->names.module_count == 0
                     ? names_decode(piece.bytes, piece.length, &stream->names, error)
                     : hold_block(stream, &piece, &block, error);
        }
        buffer_free(&piece);
    }
    frames_free(&block);
    if (!ok) {
        source_close(&stream->base);
        return NULL;
    }
    return &stream->base;
}
