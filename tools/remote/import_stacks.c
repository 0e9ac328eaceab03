#include "import_stacks.h"

#include "alloc.h"
#include "varint.h"

static void free_samples(const wire_sample *samples, size_t count) {
    for (size_t i = 0; samples && i < count; i++) {
        free((void *)samples[i].calls);
    }
    free((void *)samples);
}

void import_stacks_clear(import_stacks *self) {
    if (self->open_samples) {
        free_samples(self->open_samples, self->held[self->held_count - 1].sample_count);
    }
    for (size_t i = 0; i < self->frame_count; i++) {
        free_samples(self->frames[i].samples, self->frames[i].sample_count);
    }
    for (size_t i = 0; i < self->held_count; i++) {
        frame_samples_free(&self->held[i]);
    }
    free(self->held);
    numbering_free(&self->module_numbers);
    numbering_free(&self->call_numbers);
    self->held = NULL;
    self->open_samples = NULL;
    self->held_count = self->frame_count = self->text_bytes = 0;
}

void import_stacks_name(source *from, const frames *block, event_list *named) {
    const event_list *sampled = &block->events[EVENT_SAMPLES];
    if (sampled->count == 0) {
        return;
    }
    symbol_table names = {0};
    frames_list_addresses(block, &names);
    source_name_addresses(from, &names);
    for (size_t i = 0; i < sampled->count; i++) {
        frame_event event = sampled->items[i];
        buffer payload = {0};
        buffer_add(&payload, event.payload, event.payload_bytes);
        frame_samples_write_names(&payload, &names);
        event.payload = payload.bytes;
        event.payload_bytes = payload.length;
        events_add(named, EVENT_SAMPLES, event);
        buffer_free(&payload);
    }
    symbol_table_free(&names);
}

static wire_text text_within(const char *text, size_t most) {
    size_t length = text ? strlen(text) : 0;
    return (wire_text){text, length < most ? length : most};
}

static const wire_module *add_module(import_stacks *self, const code_module *file) {
    buffer key = {0};
    buffer_printf(&key, "%s %s", file->build_id, file->path);
    size_t number = numbering_add(&self->module_numbers, key.bytes, key.length);
    self->text_bytes += key.length;
    buffer_free(&key);
    if (number >= WIRE_MAX_MODULES) {
        return NULL;
    }
    size_t length = strlen(file->build_id) / 2;
    for (size_t i = 0; i < length; i++) {
        const char *hex = file->build_id + 2 * i;
        self->build_ids[number][i] = (char)strtol((char[]){hex[0], hex[1], '\0'}, NULL, 16);
    }
    self->modules[number] = (wire_module){text_within(file->path, WIRE_MAX_PATH_BYTES),
                                          {self->build_ids[number], length},
                                          file->is_program};
    return &self->modules[number];
}

static uint16_t add_call(import_stacks *self, const sampled_call *call, const wire_module *module) {
    wire_call made = {module, call->offset, text_within(call->name.function, WIRE_MAX_PATH_BYTES),
                      text_within(call->name.file, WIRE_MAX_PATH_BYTES), call->name.line};
    buffer key = {0};
    varint_add(&key, module ? (uint64_t)(module - self->modules) + 1 : 0);
    varint_add(&key, (uint64_t)made.offset);
    varint_add(&key, (uint64_t)made.line);
    varint_add_text(&key, made.function.bytes ? made.function.bytes : "");
    varint_add_text(&key, made.file.bytes ? made.file.bytes : "");
    size_t number = numbering_add(&self->call_numbers, key.bytes, key.length);
    buffer_free(&key);
    self->text_bytes += made.function.length + made.file.length;
    if (number >= WIRE_MAX_CALLS) {
        return 0;
    }
    self->calls[number] = made;
    return (uint16_t)number;
}

/* Takes over `read`. */
static wire_sample *add_samples(import_stacks *self, frame_samples read) {
    APPEND(self->held, self->held_count, read);
    const wire_module *modules[WIRE_MAX_MODULES] = {0};
    for (size_t i = 0; i < read.module_count; i++) {
        modules[i] = add_module(self, &read.modules[i]);
    }
    uint16_t *numbers = alloc_zeroed(read.call_count, sizeof *numbers);
    for (size_t i = 0; i < read.call_count; i++) {
        size_t module = read.calls[i].module;
        numbers[i] = add_call(self, &read.calls[i], module == NO_MODULE ? NULL : modules[module]);
    }
    wire_sample *samples = alloc_zeroed(read.sample_count, sizeof *samples);
    for (size_t i = 0; i < read.sample_count; i++) {
        const stack_sample *sample = &read.samples[i];
        uint16_t *calls = alloc_zeroed(sample->call_count, sizeof *calls);
        for (size_t depth = 0; depth < sample->call_count; depth++) {
            calls[depth] = numbers[sample->calls[depth]];
        }
        samples[i] = (wire_sample){sample->weight_us,
                                   sample->count,
                                   sample->state,
                                   text_within(sample->phase, WIRE_MAX_NAME_BYTES),
                                   calls,
                                   sample->call_count,
                                   sample->unsure_count};
    }
    free(numbers);
    return samples;
}

static bool is_within_limits(const import_stacks *self) {
    return self->module_numbers.count <= WIRE_MAX_MODULES &&
           self->call_numbers.count <= WIRE_MAX_CALLS &&
           self->text_bytes <= WIRE_MAX_STACK_TEXT_BYTES;
}

/* Past a limit, the batch gets no stacks. */
static bool hand_over(const import_stacks *self, bool fits, wire_batch *batch) {
    batch->stacks = !fits ? (wire_stacks){0}
                          : (wire_stacks){.modules = self->modules,
                                          .module_count = self->module_numbers.count,
                                          .calls = self->calls,
                                          .call_count = self->call_numbers.count,
                                          .frames = self->frames,
                                          .frame_count = self->frame_count};
    return fits;
}

bool import_stacks_fill(import_stacks *self, const frame_event *events, size_t count, int64_t least,
                        int64_t shift, wire_batch *batch) {
    import_stacks_clear(self);
    int64_t end = batch->first + (int64_t)batch->frame_count;
    bool fits = count <= WIRE_MAX_SAMPLED_FRAMES;
    for (size_t i = 0; fits && i < count; i++) {
        int64_t frame = samples_frame(&events[i]) + shift;
        /* Late samples come after those of later frames, and may come twice. */
        size_t at = self->frame_count;
        while (at > 0 && self->frames[at - 1].frame > frame) {
            at--;
        }
        frame_samples read = {0};
        if (frame - shift < least || frame < batch->first - WIRE_MAX_LATE_FRAMES || frame >= end ||
            (at > 0 && self->frames[at - 1].frame == frame) ||
            !frame_samples_decode(events[i].payload, events[i].payload_bytes, &read)) {
            continue;
        }
        memmove(self->frames + at + 1, self->frames + at,
                (self->frame_count++ - at) * sizeof *self->frames);
        self->frames[at] = (wire_sampled_frame){frame, add_samples(self, read), read.sample_count};
        fits = is_within_limits(self);
    }
    return hand_over(self, fits, batch);
}

bool import_stacks_add_hang(import_stacks *self, source *from, wire_batch *batch) {
    const buffer *payload = &from->info.hang_samples;
    frame_samples read = {0};
    if (payload->length == 0 || !frame_samples_decode(payload->bytes, payload->length, &read)) {
        return true;
    }
    symbol_table names = {0};
    frame_samples_list_addresses(&read, &names);
    source_name_addresses(from, &names);
    frame_samples_take_names(&read, &names);
    symbol_table_free(&names);
    self->open_samples = add_samples(self, read);
    bool fits = hand_over(self, is_within_limits(self), batch);
    batch->stacks.open_samples = self->open_samples;
    batch->stacks.open_sample_count = fits ? read.sample_count : 0;
    return fits;
}
