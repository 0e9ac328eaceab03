/* Reads a batch's modules, calls and samples. Each is an array of fields in a fixed order. A field
 * that is nil or missing has its default, and fields after the known ones are skipped. */
#include "decode_parts.h"

#include <string.h>

typedef struct {
    msgpack_zone *zone;
    wire_stacks *stacks;
    wire_fault *error;
    /* Each frame is stored with its own copy of the names that it uses. These hold the number of
     * the last list of samples that used a call or a module, so that the copies can be bounded. */
    uint16_t *call_users;
    uint16_t module_users[WIRE_MAX_MODULES];
    uint16_t user;
    size_t copied_bytes;
} stack_reader;

static void *take(stack_reader *in, size_t count, size_t size) {
    void *items = msgpack_zone_malloc(in->zone, (count + 1) * size);
    if (!items) {
        wire_fail(in->error, "out of memory");
        return NULL;
    }
    return memset(items, 0, count * size);
}

static const msgpack_object *field(const msgpack_object *entry, size_t at) {
    msgpack_object_array fields = entry->via.array;
    return at < fields.size && fields.ptr[at].type != MSGPACK_OBJECT_NIL ? &fields.ptr[at] : NULL;
}

static bool check_array(stack_reader *in, const msgpack_object *value, const char *what,
                        size_t most) {
    if (!value || value->type != MSGPACK_OBJECT_ARRAY) {
        return wire_fail(in->error, "%s must be an array", what);
    }
    return value->via.array.size <= most ||
           wire_fail(in->error, "%s has %lu entries; the limit is %zu", what,
                     (unsigned long)value->via.array.size, most);
}

static bool read_number(stack_reader *in, const msgpack_object *value, const char *what,
                        int64_t most, int64_t *result) {
    if (!value) {
        return true;
    }
    double number = wire_number_of(value);
    if (!wire_is_whole(number, most)) {
        return wire_fail(in->error, "%s must be a whole number below %lld", what,
                         (long long)most + 1);
    }
    *result = (int64_t)number;
    return true;
}

static bool read_module(stack_reader *in, const msgpack_object *entry, wire_module *module) {
    if (!check_array(in, entry, "a module", SIZE_MAX)) {
        return false;
    }
    const msgpack_object *id = field(entry, 1), *is_program = field(entry, 2);
    if (id && (id->type != MSGPACK_OBJECT_BIN || id->via.bin.size > WIRE_MAX_BUILD_ID_BYTES)) {
        return wire_fail(in->error, "a module's build id must be a bin of at most %d bytes",
                         WIRE_MAX_BUILD_ID_BYTES);
    }
    if (is_program && is_program->type != MSGPACK_OBJECT_BOOLEAN) {
        return wire_fail(in->error, "whether a module is the program must be true or false");
    }
    module->build_id = id ? (wire_text){id->via.bin.ptr, id->via.bin.size} : (wire_text){"", 0};
    module->is_program = is_program && is_program->via.boolean;
    return wire_read_text(field(entry, 0), "a module's path", WIRE_MAX_PATH_BYTES, &module->path,
                          in->error);
}

static bool read_call(stack_reader *in, const msgpack_object *entry, wire_call *call) {
    if (!check_array(in, entry, "a call", SIZE_MAX)) {
        return false;
    }
    size_t at = 0;
    if (field(entry, 0) && field(entry, 0)->type != MSGPACK_OBJECT_STR) {
        int64_t module = 0;
        if (!read_number(in, field(entry, at++), "a call's module",
                         (int64_t)in->stacks->module_count - 1, &module) ||
            !read_number(in, field(entry, at++), "a call's offset", WIRE_MAX_INTEGER,
                         &call->offset)) {
            return false;
        }
        call->module = &in->stacks->modules[module];
    }
    return wire_read_text(field(entry, at), "a call's function", WIRE_MAX_PATH_BYTES,
                          &call->function, in->error) &&
           wire_read_text(field(entry, at + 1), "a call's file", WIRE_MAX_PATH_BYTES, &call->file,
                          in->error) &&
           read_number(in, field(entry, at + 2), "a call's line", INT32_MAX, &call->line);
}

static void count_use(stack_reader *in, size_t index) {
    const wire_call *call = &in->stacks->calls[index];
    if (in->call_users[index] != in->user) {
        in->call_users[index] = in->user;
        in->copied_bytes += call->function.length + call->file.length;
    }
    if (call->module && in->module_users[call->module - in->stacks->modules] != in->user) {
        in->module_users[call->module - in->stacks->modules] = in->user;
        in->copied_bytes += call->module->path.length + call->module->build_id.length;
    }
}

static bool read_sample(stack_reader *in, const msgpack_object *entry, wire_sample *sample) {
    if (!check_array(in, entry, "a sample", SIZE_MAX) ||
        !check_array(in, field(entry, 0), "a sample's stack", WIRE_MAX_STACK_DEPTH)) {
        return false;
    }
    msgpack_object_array indexes = field(entry, 0)->via.array;
    uint16_t *calls = take(in, indexes.size, sizeof *calls);
    for (size_t depth = 0; calls && depth < indexes.size; depth++) {
        int64_t index = 0;
        if (!read_number(in, &indexes.ptr[depth], "a call in a sample's stack",
                         (int64_t)in->stacks->call_count - 1, &index)) {
            return false;
        }
        calls[depth] = (uint16_t)index;
        count_use(in, (size_t)index);
    }
    *sample = (wire_sample){.count = 1, .calls = calls, .call_count = indexes.size};
    int64_t state = SAMPLE_RUNNING, unsure = 0;
    bool valid = calls &&
                 read_number(in, field(entry, 1), "a sample's weight", WIRE_MAX_DURATION_US,
                             &sample->weight_us) &&
                 read_number(in, field(entry, 2), "a sample's count", INT32_MAX, &sample->count) &&
                 read_number(in, field(entry, 3), "a sample's state", INT32_MAX, &state) &&
                 wire_read_text(field(entry, 4), "a sample's phase", WIRE_MAX_NAME_BYTES,
                                &sample->phase, in->error) &&
                 read_number(in, field(entry, 5), "a sample's unsure calls", indexes.size, &unsure);
    sample->state = state < SAMPLE_STATES ? (sample_state)state : SAMPLE_ON_OTHER;
    sample->unsure_count = (size_t)unsure;
    return valid && ((sample->count > 0 && sample->weight_us > 0) ||
                     wire_fail(in->error, "a sample's weight and count must be at least 1"));
}

static bool read_samples(stack_reader *in, const msgpack_object *list, const wire_sample **result,
                         size_t *count) {
    if (!check_array(in, list, "a frame's list of samples", WIRE_MAX_SAMPLES)) {
        return false;
    }
    wire_sample *samples = take(in, list->via.array.size, sizeof *samples);
    *result = samples;
    *count = list->via.array.size;
    in->user++;
    bool valid = samples != NULL;
    for (size_t i = 0; valid && i < *count; i++) {
        valid = read_sample(in, &list->via.array.ptr[i], &samples[i]);
    }
    return valid && (in->copied_bytes <= WIRE_MAX_STACK_TEXT_BYTES ||
                     wire_fail(in->error,
                               "the names and paths in stacks, counted once for each frame that "
                               "uses them, are past the limit of %d bytes",
                               WIRE_MAX_STACK_TEXT_BYTES));
}

static bool read_frames(stack_reader *in, msgpack_object_array entries, const wire_batch *batch) {
    wire_sampled_frame *frames = take(in, entries.size, sizeof *frames);
    in->stacks->frames = frames;
    in->stacks->frame_count = entries.size;
    int64_t end = batch->first + (int64_t)batch->frame_count;
    int64_t low = batch->first - (batch->frame_count > 0 || batch->bye ? WIRE_MAX_LATE_FRAMES : 0);
    for (size_t i = 0; frames && i < entries.size; i++) {
        const msgpack_object *entry = &entries.ptr[i];
        if (!check_array(in, entry, "an entry of stacks", SIZE_MAX)) {
            return false;
        }
        double number = field(entry, 0) ? wire_number_of(field(entry, 0)) : NAN;
        if (!wire_is_whole(number, end - 1) || number < (double)low) {
            return wire_fail(in->error,
                             "stacks must be in rising order of frame, and within the batch's "
                             "frames or the %d before them",
                             WIRE_MAX_LATE_FRAMES);
        }
        frames[i].frame = (int64_t)number;
        low = frames[i].frame + 1;
        if (!read_samples(in, field(entry, 1), &frames[i].samples, &frames[i].sample_count)) {
            return false;
        }
    }
    return frames != NULL;
}

bool wire_decode_stacks(wire_decoder *decoder, const msgpack_object *message, wire_batch *batch,
                        wire_fault *error) {
    msgpack_object_array module_entries, call_entries, frame_entries;
    const msgpack_object *open = wire_find(message, "open_samples");
    if (!wire_read_array(message, "stacks", WIRE_MAX_SAMPLED_FRAMES, &frame_entries, error)) {
        return false;
    }
    if (frame_entries.size == 0 && !open) {
        return true;
    }
    if (!wire_read_array(message, "modules", WIRE_MAX_MODULES, &module_entries, error) ||
        !wire_read_array(message, "calls", WIRE_MAX_CALLS, &call_entries, error)) {
        return false;
    }
    wire_stacks *stacks = &batch->stacks;
    stack_reader in = {.zone = &decoder->zone, .stacks = stacks, .error = error};
    wire_module *modules = take(&in, module_entries.size, sizeof *modules);
    wire_call *calls = take(&in, call_entries.size, sizeof *calls);
    in.call_users = take(&in, call_entries.size, sizeof *in.call_users);
    *stacks = (wire_stacks){.modules = modules,
                            .module_count = module_entries.size,
                            .calls = calls,
                            .call_count = call_entries.size};
    bool valid = modules && calls && in.call_users;
    for (size_t i = 0; valid && i < module_entries.size; i++) {
        valid = read_module(&in, &module_entries.ptr[i], &modules[i]);
    }
    for (size_t i = 0; valid && i < call_entries.size; i++) {
        valid = read_call(&in, &call_entries.ptr[i], &calls[i]);
    }
    return valid && read_frames(&in, frame_entries, batch) &&
           (!open || read_samples(&in, open, &stacks->open_samples, &stacks->open_sample_count));
}
