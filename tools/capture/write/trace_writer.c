/* Trace Event JSON, which Perfetto and chrome://tracing open. docs/formats.md says how each thing
 * is placed. */
#include "capture_writer.h"

#include "memory_use.h"
#include "timeline.h"
#include "value.h"

#include <jansson.h>

enum {
    PROCESS = 1,
    FRAMES_THREAD = 1,
    COLLECTIONS_THREAD,
    SECTIONS_THREAD,
    DRAIN_BYTES = 1 << 16,
};

typedef struct {
    timeline line;
    buffer pending;
    bool has_event;
} trace;

/* Takes over `more`, an object of the event's other keys. */
static void add_event(trace *self, const char *kind, const char *name, int thread, int64_t at_us,
                      json_t *more) {
    json_t *event = json_pack("{ss ss si si sI}", "ph", kind, "name", name, "pid", PROCESS, "tid",
                              thread, "ts", (json_int_t)at_us);
    json_object_update(event, more);
    buffer_add_text(&self->pending, self->has_event ? ",\n" : "\n");
    json_dump_callback(event, buffer_sink, &self->pending,
                       JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    self->has_event = true;
    json_decref(event);
    json_decref(more);
}

static void add_slice(trace *self, const char *category, const char *name, int thread,
                      int64_t at_us, int64_t duration_us, json_t *arguments) {
    add_event(self, "X", name, thread, at_us,
              json_pack("{ss sI so*}", "cat", category, "dur", (json_int_t)duration_us, "args",
                        arguments));
}

static json_t *number_or_null(double number) {
    return is_known(number) ? json_real(number) : json_null();
}

static void add_names(trace *self, const source_info *info) {
    static const char *const THREADS[] = {[FRAMES_THREAD] = "frames",
                                          [COLLECTIONS_THREAD] = "collections",
                                          [SECTIONS_THREAD] = "sections"};
    add_event(self, "M", "process_name", 0, 0,
              json_pack("{s{ss}}", "args", "name", info->app ? info->app : "game"));
    for (int thread = FRAMES_THREAD; thread <= SECTIONS_THREAD; thread++) {
        add_event(self, "M", "thread_name", thread, 0,
                  json_pack("{s{ss}}", "args", "name", THREADS[thread]));
    }
}

/* Slices of one thread must nest, and Android's frames overlap, so each stops at the next. */
static int64_t end_of(const frames *set, size_t row) {
    int64_t end_us = set->start_us[row] + (int64_t)set->frame_us[row];
    return row + 1 < set->count && set->start_us[row + 1] < end_us ? set->start_us[row + 1]
                                                                   : end_us;
}

/* A track may outlast its frame, and an asynchronous slice may overlap the next. */
static void add_track(trace *self, const series *track, size_t row) {
    const frames *set = self->line.all;
    for (int is_end = 0; is_end <= 1; is_end++) {
        add_event(self, is_end ? "e" : "b", track->name, FRAMES_THREAD,
                  set->start_us[row] + is_end * (int64_t)track->values[row],
                  json_pack("{ss s{ss}}", "cat", "track", "id2", "local",
                            phrase_of("0x%zx",
                                      row * set->series_count + (size_t)(track - set->series) + 1)
                                .text));
    }
}

static void add_counter(trace *self, const series *column, size_t row) {
    bool is_time = series_type_is_duration(column->type);
    const char *name = column->name[0] ? column->name : series_type_name(column->type);
    add_event(self, "C", name, FRAMES_THREAD, self->line.all->start_us[row],
              json_pack("{s{sf}}", "args", is_time ? "ms" : "value",
                        column->values[row] / (is_time ? 1e3 : 1)));
}

static void add_frame(trace *self, size_t row) {
    const frames *set = self->line.all;
    int64_t at_us = set->start_us[row], end_us = end_of(set, row);
    const char *blamed = timeline_cause(&self->line, row);
    add_slice(self, "frame", blamed ? phrase_of("frame (%s)", blamed).text : "frame", FRAMES_THREAD,
              at_us, end_us - at_us,
              json_pack("{sI sf ss*}", "frame", (json_int_t)set->number[row], "ms",
                        set->frame_us[row] / 1e3, "cause", blamed));
    for (size_t i = 0; i < set->series_count; i++) {
        const series *column = &set->series[i];
        double amount = column->values[row];
        if (column->type == SERIES_PHASE && amount > 0 && at_us < end_us) {
            int64_t length_us = (int64_t)fmin(amount, (double)(end_us - at_us));
            add_slice(self, "phase", column->name, FRAMES_THREAD, at_us, length_us, NULL);
            at_us += length_us;
        } else if (column->type == SERIES_TRACK && amount > 0) {
            add_track(self, column, row);
        } else if (column->type > SERIES_TRACK && is_known(amount) &&
                   (row == 0 || amount != column->values[row - 1])) {
            add_counter(self, column, row);
        }
    }
}

static void add_collections(trace *self) {
    const causes *study = &self->line.study;
    const frames *play = study->load.set;
    for (size_t i = 0; i < study->collections.count; i++) {
        const collection *one = &study->collections.items[i];
        double pause_us = collection_pause_us(study, i);
        int64_t at_us = play->start_us[one->row];
        double room_us = (double)(end_of(play, one->row) - at_us);
        add_slice(self, "gc", "collection", COLLECTIONS_THREAD, at_us,
                  is_known(pause_us) ? llround(fmin(pause_us, room_us)) : 0,
                  json_pack("{sI so so sb}", "frame", (json_int_t)play->number[one->row],
                            "pause_ms", number_or_null(rint(pause_us) / 1e3), "freed_bytes",
                            number_or_null(rint(one->freed_bytes)), "inferred",
                            !study->collections.reported));
    }
}

static void add_instant(trace *self, const char *category, const char *name, int64_t frame) {
    add_event(self, "i", name, FRAMES_THREAD, timeline_time_us(&self->line, frame),
              json_pack("{ss ss}", "cat", category, "s", "p"));
}

static void add_lists(trace *self) {
    const event_list *events = self->line.all->events;
    for (size_t i = 0; i < events[EVENT_MARKER].count; i++) {
        const frame_event *one = &events[EVENT_MARKER].items[i];
        add_instant(self, "marker", one->text, one->range.first);
    }
    for (size_t i = 0; i < events[EVENT_GAP].count; i++) {
        frame_range gap = events[EVENT_GAP].items[i].range;
        phrase count = counted(gap.end - gap.first, "frame", "frames");
        add_instant(self, "dropped", phrase_of("%s dropped", count.text).text, gap.end);
    }
    for (size_t i = 0; i < events[EVENT_SECTION].count; i++) {
        const frame_event *one = &events[EVENT_SECTION].items[i];
        int64_t at_us = timeline_time_us(&self->line, one->range.first);
        add_slice(self, section_is_loading(one) ? "loading" : "section", one->text, SECTIONS_THREAD,
                  at_us, timeline_time_us(&self->line, one->range.end) - at_us, NULL);
    }
}

static bool write_events(trace *self, const source_info *info, FILE *file, fault *error) {
    buffer_add_text(&self->pending, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[");
    add_names(self, info);
    for (size_t row = 0; row < self->line.all->count; row++) {
        add_frame(self, row);
        if (self->pending.length >= DRAIN_BYTES &&
            !capture_writer_drain(&self->pending, file, error)) {
            return false;
        }
    }
    add_collections(self);
    add_lists(self);
    buffer_add_text(&self->pending, "\n]}\n");
    return capture_writer_drain(&self->pending, file, error);
}

static bool write_trace(const frame_feed *feed, FILE *file, fault *error) {
    frames all = {0};
    bool ok = feed->scan(feed->context, frames_gather, &all, error);
    if (ok) {
        trace self = {0};
        frames_prune(&all);
        timeline_study(&self.line, &all, 1e6 / source_info_target_fps(feed->info), true);
        ok = write_events(&self, feed->info, file, error);
        timeline_free(&self.line);
        buffer_free(&self.pending);
    }
    frames_free(&all);
    return ok;
}

const capture_writer TRACE_WRITER = {.name = "trace", .extension = ".json", .write = write_trace};
