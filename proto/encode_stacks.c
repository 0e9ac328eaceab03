#include "encode_stacks.h"

static void write_module(wire_writer *writer, const wire_module *module) {
    msgpack_pack_array(&writer->packer, module->is_program ? 3 : 2);
    wire_write_text(writer, module->path);
    msgpack_pack_bin(&writer->packer, module->build_id.length);
    msgpack_pack_bin_body(&writer->packer, module->build_id.bytes, module->build_id.length);
    if (module->is_program) {
        msgpack_pack_true(&writer->packer);
    }
}

static void write_call(wire_writer *writer, const wire_stacks *stacks, const wire_call *call) {
    bool is_named = call->function.length > 0;
    msgpack_pack_array(&writer->packer, (call->module ? 2U : 0U) + (is_named ? 3U : 0U));
    if (call->module) {
        wire_write_integer(writer, call->module - stacks->modules);
        wire_write_integer(writer, call->offset);
    }
    if (is_named) {
        wire_write_text(writer, call->function);
        wire_write_text(writer, call->file);
        wire_write_integer(writer, call->line);
    }
}

static void write_samples(wire_writer *writer, const wire_sample *samples, size_t count) {
    msgpack_pack_array(&writer->packer, count);
    for (size_t i = 0; i < count; i++) {
        const wire_sample *sample = &samples[i];
        msgpack_pack_array(&writer->packer, 6);
        msgpack_pack_array(&writer->packer, sample->call_count);
        for (size_t depth = 0; depth < sample->call_count; depth++) {
            wire_write_integer(writer, sample->calls[depth]);
        }
        wire_write_integer(writer, sample->weight_us);
        wire_write_integer(writer, sample->count);
        wire_write_integer(writer, sample->state);
        wire_write_text(writer, sample->phase);
        wire_write_integer(writer, (int64_t)sample->unsure_count);
    }
}

void wire_put_stacks(wire_map *map, const wire_stacks *stacks) {
    wire_writer *writer = map->writer;
    if (stacks->frame_count == 0 && stacks->open_sample_count == 0) {
        return;
    }
    if (stacks->module_count > 0) {
        msgpack_pack_array(&wire_write_key(map, "modules")->packer, stacks->module_count);
        for (size_t i = 0; i < stacks->module_count; i++) {
            write_module(writer, &stacks->modules[i]);
        }
    }
    if (stacks->call_count > 0) {
        msgpack_pack_array(&wire_write_key(map, "calls")->packer, stacks->call_count);
        for (size_t i = 0; i < stacks->call_count; i++) {
            write_call(writer, stacks, &stacks->calls[i]);
        }
    }
    if (stacks->frame_count > 0) {
        msgpack_pack_array(&wire_write_key(map, "stacks")->packer, stacks->frame_count);
        for (size_t i = 0; i < stacks->frame_count; i++) {
            msgpack_pack_array(&writer->packer, 2);
            wire_write_integer(writer, stacks->frames[i].frame);
            write_samples(writer, stacks->frames[i].samples, stacks->frames[i].sample_count);
        }
    }
    if (stacks->open_sample_count > 0) {
        write_samples(wire_write_key(map, "open_samples"), stacks->open_samples,
                      stacks->open_sample_count);
    }
}
