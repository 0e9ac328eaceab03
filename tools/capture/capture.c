#include "capture.h"

#include "alloc.h"
#include "csv_reader.h"
#include "os_file.h"
#include "session_stream.h"
#include "text.h"

#include <errno.h>
#include <string.h>

/* A file whose first bytes have been read to tell its kind. */
typedef struct {
    FILE *file;
    span head;
} peeked_file;

static bool read_exactly(void *context, void *bytes, size_t length, fault *error) {
    peeked_file *from = context;
    size_t early = length < from->head.length ? length : from->head.length;
    memcpy(bytes, from->head.bytes, early);
    from->head = span_from(from->head, early);
    if (fread((char *)bytes + early, 1, length - early, from->file) == length - early) {
        return true;
    }
    if (ferror(from->file)) {
        return fail(error, FAULT_INPUT, "cannot read it: %s", strerror(errno));
    }
    return fail(error, FAULT_INPUT, "the session file is cut short. Copy or export it again.");
}

static source *read_session_file(peeked_file *from, const file_options *options, fault *error) {
    if (options->column || options->stream) {
        fail(error, FAULT_USAGE, "a session file has one stream and one frame time. Leave out %s.",
             options->column ? "--column" : "--stream");
        return NULL;
    }
    source *opened = session_stream_read(read_exactly, from, error);
    if (!opened) {
        return NULL;
    }
    if (fgetc(from->file) != EOF) {
        fail(error, FAULT_INPUT, "more bytes follow the session's end. A file holds one session.");
        source_close(opened);
        return NULL;
    }
    source_info *info = &opened->info;
    info->id = 0;
    /* A recording that was lost or hung lacks its end, wherever it is read. */
    info->state = info->state == STATE_LOST || info->state == STATE_HUNG ? STATE_LOST : STATE_ENDED;
    info->pinned = false;
    free(info->format);
    info->format = alloc_text("framewatch session");
    return opened;
}

static bool refuse_archive(span head, fault *error) {
    static const struct {
        const char *magic;
        const char *advice;
    } ARCHIVES[] = {
        {"\x1f\x8b", "it is compressed with gzip. Try: zcat FILE | framewatch stats -"},
        {"\x28\xb5\x2f\xfd", "it is compressed with zstd. Try: zstdcat FILE | framewatch stats -"},
        {"PK\x03\x04", "it is a zip archive or a workbook. Unpack it, or save it as CSV."},
        {"\xd0\xcf\x11\xe0", "it is a workbook. Save it as CSV."},
    };
    for (size_t i = 0; i < COUNT_OF(ARCHIVES); i++) {
        if (span_starts_with(head, ARCHIVES[i].magic)) {
            return fail(error, FAULT_INPUT, "%s", ARCHIVES[i].advice);
        }
    }
    return true;
}

static bool read_text(text_input *input, const file_options *options, source_info *info,
                      frames *set, fault *error) {
    const capture_format *format;
    for (size_t at = 0; (format = capture_format_next(&at));) {
        if (format->fits && format->fits(span_of_buffer(&input->text))) {
            return format->read(input, options, info, set, error);
        }
    }
    return csv_read(input, options, info, set, error);
}

static source *read_text_file(peeked_file *from, const file_options *options, fault *error) {
    text_input input;
    source_info info = {0};
    frames set = {0};
    source *opened = NULL;
    if (text_input_open(&input, from->file, from->head, error) &&
        read_text(&input, options, &info, &set, error)) {
        if (strcmp(info.format, OWN_CSV_FORMAT.name) != 0) {
            source_info_set_tag(&info, TOOL_TAG, info.format);
        }
        frames_prune(&set);
        opened = source_from_frames(&info, &set);
    }
    text_input_close(&input);
    source_info_free(&info);
    frames_free(&set);
    return opened;
}

source *capture_read(FILE *file, const char *path, const file_options *options, fault *error) {
    static const file_options NO_OPTIONS = {0};
    options = options ? options : &NO_OPTIONS;
    char head[SESSION_STREAM_MAGIC_BYTES];
    peeked_file from = {file, {head, fread(head, 1, sizeof head, file)}};
    source *opened = NULL;
    if (ferror(file)) {
        fail(error, FAULT_INPUT, "cannot read it: %s", strerror(errno));
    } else if (session_stream_detect(head, from.head.length)) {
        opened = read_session_file(&from, options, error);
    } else if (refuse_archive(from.head, error)) {
        opened = read_text_file(&from, options, error);
    }
    if (!opened) {
        fail_within(error, "%s", strcmp(path, "-") == 0 ? "standard input" : quote(path).text);
        return NULL;
    }
    free(opened->info.path);
    opened->info.path = text_import(path, strlen(path));
    return opened;
}

source *capture_open(const char *path, const file_options *options, fault *error) {
    if (strcmp(path, "-") == 0) {
        return capture_read(stdin, path, options, error);
    }
    FILE *file = os_open_to_read(path);
    if (!file) {
        fail(error, errno == ENOENT ? FAULT_NOT_FOUND : FAULT_INPUT, "cannot open %s: %s",
             quote(path).text, strerror(errno));
        return NULL;
    }
    source *opened = capture_read(file, path, options, error);
    fclose(file);
    return opened;
}
