/* A whole source as a stream of bytes: its info, compressed blocks, names and an end mark. It is
 * the session file's format, and how the daemon sends frames to the CLI. */
#ifndef FRAMEWATCH_SESSION_STREAM_H
#define FRAMEWATCH_SESSION_STREAM_H

#include "block.h"
#include "source.h"

/* Each appends one piece to `out`, which the caller may drain between calls. Give the first two the
 * same version. */
void session_stream_begin(const source_info *info, format_version version, buffer *out);
void session_stream_add(const frames *set, format_version version, buffer *out);
/* The names that `from` has for its hang and for `sampled`, which lists the addresses in those
 * frames. Version 1 has no names. */
void session_stream_add_names(source *from, symbol_table *sampled, format_version version,
                              buffer *out);
void session_stream_end(buffer *out);

enum {
    SESSION_STREAM_MAGIC_BYTES = 8,
};

/* Whether these first bytes of a file are a session stream's. */
bool session_stream_detect(const void *bytes, size_t length);

/* Fills `bytes` with exactly `length` bytes, or fails. */
typedef bool (*stream_reader)(void *context, void *bytes, size_t length, fault *error);

/* Reads one stream, of any version, up to its end mark, and no further. The source keeps the blocks
 * compressed, and has checked each of them. */
source *session_stream_read(stream_reader read, void *context, fault *error);

#endif
