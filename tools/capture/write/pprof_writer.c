/* Writes a profile in pprof's format, profile.proto, without compression. A message of that format
 * is a run of fields, each a number or some bytes, and a repeated field may come in any order. So
 * each string is written when it is first used. Every place has its names already, and the mapping
 * says so, so pprof does not look for the program. */
#include "alloc.h"
#include "feed_samples.h"
#include "varint.h"

/* The numbers of the fields, from profile.proto. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_TIME_NANOS = 9,

    TYPE_NAME = 1,
    TYPE_UNIT = 2,

    SAMPLE_LOCATION = 1,
    SAMPLE_VALUE = 2,
    SAMPLE_LABEL = 3,

    LABEL_KEY = 1,
    LABEL_TEXT = 2,

    MAPPING_ID = 1,
    MAPPING_FILE = 5,
    MAPPING_HAS_FUNCTIONS = 7,

    LOCATION_ID = 1,
    LOCATION_MAPPING = 2,
    LOCATION_LINE = 4,

    LINE_FUNCTION = 1,
    LINE_NUMBER = 2,

    FUNCTION_ID = 1,
    FUNCTION_NAME = 2,
    FUNCTION_FILE = 4,
};

typedef struct {
    buffer out;
    numbering strings;
} pprof_output;

static void put_number(buffer *message, uint64_t field, uint64_t number) {
    varint_add(message, field << 3);
    varint_add(message, number);
}

/* Moves `part` into the message. */
static void put_bytes(buffer *message, uint64_t field, buffer *part) {
    varint_add(message, field << 3 | 2);
    varint_add_bytes(message, buffer_text(part), part->length);
    buffer_free(part);
}

/* pprof prints its strings as they are, so they are made printable. */
static void put_string(pprof_output *self, buffer *message, uint64_t field, const char *text) {
    size_t count = self->strings.count;
    size_t number = numbering_add(&self->strings, text, strlen(text) + 1);
    if (number == count) {
        buffer printable = {0};
        text_add_printable(&printable, text);
        put_bytes(&self->out, PROFILE_STRING, &printable);
    }
    put_number(message, field, number);
}

static void put_header(pprof_output *self, const source_info *info) {
    static const char *const TYPES[][2] = {{"samples", "count"}, {"wall", "microseconds"}};
    buffer message = {0};
    put_string(self, &message, 0, ""); /* the first string must be empty */
    buffer_free(&message);
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        put_string(self, &message, TYPE_NAME, TYPES[i][0]);
        put_string(self, &message, TYPE_UNIT, TYPES[i][1]);
        put_bytes(&self->out, PROFILE_SAMPLE_TYPE, &message);
    }
    put_number(&message, MAPPING_ID, 1);
    put_string(self, &message, MAPPING_FILE, info->app ? info->app : "game");
    put_number(&message, MAPPING_HAS_FUNCTIONS, 1);
    put_bytes(&self->out, PROFILE_MAPPING, &message);
    put_number(&self->out, PROFILE_TIME_NANOS, (uint64_t)info->start_unix_us * 1000);
}

static void put_places(pprof_output *self, const profile *samples) {
    bool *is_written = alloc_zeroed(samples->function_count, sizeof *is_written);
    buffer message = {0}, part = {0};
    for (size_t place = 0; place < samples->place_count; place++) {
        size_t function = samples->places[place].function;
        if (!is_written[function]) {
            const char *file = samples->functions[function].file;
            profile_add_label(samples, place, &part);
            put_number(&message, FUNCTION_ID, function + 1);
            put_string(self, &message, FUNCTION_NAME, buffer_text(&part));
            put_string(self, &message, FUNCTION_FILE, file ? file : "");
            put_bytes(&self->out, PROFILE_FUNCTION, &message);
            buffer_free(&part);
            is_written[function] = true;
        }
        put_number(&part, LINE_FUNCTION, function + 1);
        put_number(&part, LINE_NUMBER, (uint64_t)samples->places[place].line);
        put_number(&message, LOCATION_ID, place + 1);
        put_number(&message, LOCATION_MAPPING, 1);
        put_bytes(&message, LOCATION_LINE, &part);
        put_bytes(&self->out, PROFILE_LOCATION, &message);
    }
    free(is_written);
}

static void put_label(pprof_output *self, buffer *message, const char *key, const char *text) {
    if (text[0]) {
        buffer label = {0};
        put_string(self, &label, LABEL_KEY, key);
        put_string(self, &label, LABEL_TEXT, text);
        put_bytes(message, SAMPLE_LABEL, &label);
    }
}

static void put_sample(pprof_output *self, const profile *samples, int64_t frame,
                       const profile_sample *sample) {
    const char *blocked_on = sample_blocked_on(sample->state);
    buffer message = {0};
    for (size_t depth = 0; depth < sample->depth; depth++) {
        put_number(&message, SAMPLE_LOCATION, sample->places[depth] + 1U);
    }
    put_number(&message, SAMPLE_VALUE, (uint64_t)sample->count);
    put_number(&message, SAMPLE_VALUE, (uint64_t)sample->weight_us);
    put_label(self, &message, "frame", phrase_of("%lld", (long long)frame).text);
    put_label(self, &message, "phase", samples->phases[sample->phase]);
    put_label(self, &message, "state", blocked_on ? blocked_on : "running");
    put_label(self, &message, "code", sample->is_script ? "script" : "machine");
    put_bytes(&self->out, PROFILE_SAMPLE, &message);
}

static bool write_pprof(const frame_feed *feed, FILE *file, fault *error) {
    profile samples;
    bool ok = feed_read_samples(feed, &samples, error);
    pprof_output self = {0};
    put_header(&self, feed->info);
    put_places(&self, &samples);
    for (size_t i = 0; ok && i < samples.frame_count; i++) {
        for (size_t n = 0; n < samples.frames[i].sample_count; n++) {
            put_sample(&self, &samples, samples.frames[i].number, &samples.frames[i].samples[n]);
        }
        ok = capture_writer_drain(&self.out, file, error);
    }
    buffer_free(&self.out);
    numbering_free(&self.strings);
    profile_free(&samples);
    return ok;
}

const capture_writer PPROF_WRITER = {"pprof", ".pprof", true, write_pprof};
