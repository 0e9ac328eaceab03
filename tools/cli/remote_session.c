/* For `export last --last 5s` on a session of 500,000 frames, the console is asked in turn:
 *
 *   :dump last 0:0        Its description, and its id, 7, since `last` may soon be another.
 *   :locate 7             Which frames and times it holds, to read the range flags against.
 *   :locate 7 --at-us=T   The frame that starts 5 s before the end, say 499,700.
 *   :dump 7 499700:       Those frames, which are kept for the next scan.
 *
 * The session may change between these. Frames that arrive after the first :locate are left out.
 * If retention removes wanted frames meanwhile, the scan fails. A daemon of release 0.1.0 has no
 * :locate, so its sessions are fetched whole. */
#include "remote_session.h"

#include "alloc.h"
#include "later_names.h"
#include "session_stream.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    buffer bytes;
    size_t position;
} fetched_stream;

static bool read_fetched(void *context, void *bytes, size_t length, fault *error) {
    fetched_stream *from = context;
    if (length > from->bytes.length - from->position) {
        return fail(error, FAULT_CONNECTION, "the daemon sent only part of the session.");
    }
    memcpy(bytes, buffer_text(&from->bytes) + from->position, length);
    from->position += length;
    return true;
}

static phrase range_text(frame_range range) {
    return phrase_of("%" PRId64 ":%" PRId64, range.first, range.end);
}

static source *dump(const console_client *console, const char *spelling, frame_range range,
                    fault *error) {
    fetched_stream from = {0};
    phrase numbers = range_text(range), version = phrase_of("%d", FORMAT_NEWEST);
    const char *line[] = {":dump", spelling, numbers.text, "--version", version.text};
    bool ok = console_fetch(console, line, COUNT_OF(line), &from.bytes, error);
    if (!ok && error->code == FAULT_USAGE) {
        /* A daemon of release 0.1.0 has only version 1, and does not know the flag. */
        buffer_free(&from.bytes);
        ok = console_fetch(console, line, COUNT_OF(line) - 2, &from.bytes, error);
    }
    source *opened = ok ? session_stream_read(read_fetched, &from, error) : NULL;
    buffer_free(&from.bytes);
    return opened;
}

source *remote_session_fetch(const console_client *console, const char *spelling, fault *error) {
    return dump(console, spelling, ALL_FRAMES, error);
}

typedef struct {
    source base;
    const console_client *console;
    const char *section_name;
    phrase id;
    source *part;     /* the latest fetch, or null */
    frame_range held; /* the range that it answers for */
} remote_session;

typedef struct {
    json_int_t first, end, frame_count, dropped, begin_us, end_us, frame_at;
    json_int_t chosen_first, chosen_end;
} location;

/* `flags` has at most two. */
static bool locate(const remote_session *self, const char *const *flags, size_t count,
                   location *found, fault *error) {
    const char *line[4] = {":locate", self->id.text};
    assert(2 + count <= COUNT_OF(line));
    for (size_t i = 0; i < count; i++) {
        line[2 + i] = flags[i];
    }
    json_t *answer = console_fetch_json(self->console, line, 2 + count, error);
    bool ok =
        answer &&
        (json_unpack(answer, "{s:I,s:I,s:I,s:I,s:I,s:I,s:I,s:[II]}", "first", &found->first, "end",
                     &found->end, "frames", &found->frame_count, "dropped", &found->dropped,
                     "begin_us", &found->begin_us, "end_us", &found->end_us, "frame_at",
                     &found->frame_at, "chosen", &found->chosen_first, &found->chosen_end) == 0 ||
         fail(error, FAULT_CONNECTION, "the daemon did not say which frames it has."));
    json_decref(answer);
    return ok;
}

/* From the section's first frame in `range` to its last. If there is none, all of `range`, from
 * which the command can say what sections there are. */
static frame_range span_of_section(const remote_session *self, frame_range range) {
    buffer name = {0};
    buffer_printf(&name, "--section=%s", self->section_name);
    phrase numbers = phrase_of("--frames=%s", range_text(range).text);
    location found;
    fault ignored;
    bool ok = locate(self, (const char *[]){name.bytes, numbers.text}, 2, &found, &ignored);
    buffer_free(&name);
    return ok && found.chosen_first < found.chosen_end
               ? (frame_range){found.chosen_first, found.chosen_end}
               : range;
}

static bool fetch_part(remote_session *self, frame_range range, fault *error) {
    frame_range wanted = self->section_name ? span_of_section(self, range) : range;
    source_close(self->part);
    self->part = dump(self->console, self->id.text, wanted, error);
    location now;
    bool ok = self->part && locate(self, NULL, 0, &now, error);
    if (ok && now.first > self->base.info.range.first && now.first > range.first) {
        ok = fail(error, FAULT_NOT_FOUND,
                  "the oldest frames of session %s were removed as they were read. Try again.",
                  self->id.text);
    }
    self->held = ok ? range : (frame_range){0, 0};
    return ok;
}

static bool remote_scan(source *base, frame_range range, frames_visitor visit, void *context,
                        fault *error) {
    remote_session *self = (remote_session *)base;
    int64_t end = base->info.range.end;
    range = range_overlap(range, ALL_FRAMES);
    if (range.first >= range.end) {
        return true;
    }
    /* A session's last marker is on the frame after its last, so a fetch to the end stays open. */
    frame_range wanted = {range.first, range.end < end ? range.end : INT64_MAX};
    bool is_held = self->held.first <= wanted.first && wanted.end <= self->held.end;
    if (!is_held && !fetch_part(self, wanted, error)) {
        return false;
    }
    bool has_grown = self->part->info.range.end > end;
    range.end = has_grown && range.end > end ? end : range.end;
    return self->part->scan(self->part, range, visit, context, error);
}

static bool remote_frame_at(source *base, int64_t time_us, int64_t *number, fault *error) {
    phrase time = phrase_of("--at-us=%" PRId64, time_us);
    location found;
    if (!locate((remote_session *)base, (const char *[]){time.text}, 1, &found, error)) {
        return false;
    }
    *number = found.frame_at < base->info.range.end ? found.frame_at : base->info.range.end;
    return true;
}

static void remote_name_addresses(source *base, symbol_table *wanted) {
    names_from_daemon(((remote_session *)base)->console, base->info.id, wanted);
}

static void remote_release(source *base) {
    source_close(((remote_session *)base)->part);
}

source *remote_session_open(const console_client *console, const char *spelling,
                            const char *section_name, fault *error) {
    source *described = dump(console, spelling, (frame_range){0, 0}, error);
    if (!described) {
        return NULL;
    }
    phrase id = phrase_of("%" PRId64, described->info.id);
    remote_session *self = alloc_zeroed(1, sizeof *self);
    *self = (remote_session){.base = {source_info_copy(&described->info), remote_scan,
                                      remote_frame_at, remote_release, remote_name_addresses},
                             .console = console,
                             .section_name = section_name,
                             .id = id};
    source_close(described);
    location found;
    if (!locate(self, NULL, 0, &found, error)) {
        source_close(&self->base);
        /* An older daemon's refusal is in text, so it looks like any other failure. */
        return remote_session_fetch(console, id.text, error);
    }
    source_info *info = &self->base.info;
    info->range = (frame_range){found.first, found.end};
    info->frame_count = found.frame_count;
    info->dropped = found.dropped;
    info->begin_us = found.begin_us;
    info->end_us = found.end_us;
    return &self->base;
}
