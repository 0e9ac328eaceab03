#include "names_codec.h"

#include "alloc.h"
#include "varint.h"
#include "wire_limits.h"

#include <zstd.h>

enum {
    COMPRESSION_LEVEL = 3,
    MOST_PLAIN_BYTES = 256 << 20,
    /* With these, a few compressed bytes cannot ask for gigabytes. */
    MOST_MODULES = 1 << 16,
    MOST_ADDRESSES = 1 << 21,
    MOST_NAMES = 1 << 23,
};

static void add_body(const symbol_table *table, buffer *body) {
    varint_add(body, table->module_count);
    for (size_t i = 0; i < table->module_count; i++) {
        const symbol_module *module = &table->modules[i];
        varint_add_text(body, module->file.path);
        varint_add_text(body, module->file.build_id);
        varint_add(body, module->file.is_program);
        varint_add_text(body, module->problem ? module->problem : "");
    }
    varint_add(body, table->address_count);
    for (size_t i = 0; i < table->address_count; i++) {
        const symbol_address *address = &table->addresses[i];
        varint_add(body, address->module);
        varint_add(body, (uint64_t)address->offset);
        varint_add(body, address->name_count);
        for (size_t n = 0; n < address->name_count; n++) {
            const code_name *name = &address->names[n];
            varint_add_text(body, name->function);
            varint_add_text(body, name->file ? name->file : "");
            varint_add(body, (uint64_t)name->line);
        }
    }
}

void names_encode(const symbol_table *table, buffer *out) {
    buffer body = {0};
    add_body(table, &body);
    varint_add(out, NAMES_FIRST_BYTE);
    ZSTD_CCtx *packer = alloc_checked(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, 1);
    size_t room = ZSTD_compressBound(body.length);
    size_t length =
        ZSTD_compress2(packer, buffer_reserve(out, room), room, body.bytes, body.length);
    alloc_checked(ZSTD_isError(length) ? NULL : out); /* with that room, only memory can fail */
    buffer_resize(out, out->length + length);
    ZSTD_freeCCtx(packer);
    buffer_free(&body);
}

static size_t read_module(cursor *in, symbol_table *table) {
    code_module file = {.path = cursor_text(in)};
    file.build_id = cursor_text(in);
    file.is_program = cursor_at_most(in, 1);
    char *problem = cursor_text(in);
    in->failed |= !build_id_is_valid(file.build_id);
    size_t module = in->failed ? 0 : symbol_table_module(table, &file);
    if (!in->failed) {
        symbol_table_set_problem(table, module, problem);
    }
    free(file.path);
    free(file.build_id);
    free(problem);
    return module;
}

/* Returns how many names it had. */
static size_t read_address(cursor *in, const size_t *modules, size_t module_count,
                           symbol_table *table) {
    uint64_t module = cursor_varint(in);
    int64_t offset = (int64_t)cursor_at_most(in, WIRE_MAX_INTEGER);
    size_t name_count = (size_t)cursor_at_most(in, NAMES_MAX_PER_ADDRESS);
    in->failed |= module >= module_count;
    if (in->failed) {
        return 0;
    }
    size_t address = symbol_table_address(table, modules[module], offset);
    symbol_table_clear_names(table, address);
    for (size_t n = 0; n < name_count && !in->failed; n++) {
        char *function = cursor_text(in), *file = cursor_text(in);
        symbol_table_add_name(table, address, function, file,
                              (int64_t)cursor_at_most(in, INT32_MAX));
        in->failed |= !function[0];
        free(function);
        free(file);
    }
    return name_count;
}

static bool read_body(cursor in, symbol_table *table) {
    size_t *modules = NULL, module_count = 0, name_count = 0;
    for (uint64_t left = cursor_at_most(&in, MOST_MODULES); left > 0 && !in.failed; left--) {
        APPEND(modules, module_count, read_module(&in, table));
    }
    for (uint64_t left = cursor_at_most(&in, MOST_ADDRESSES); left > 0 && !in.failed; left--) {
        name_count += read_address(&in, modules, module_count, table);
        in.failed |= name_count > MOST_NAMES;
    }
    free(modules);
    return !in.failed;
}

bool names_decode(const void *bytes, size_t length, symbol_table *table, fault *error) {
    cursor in = cursor_over(bytes, length);
    bool ok = cursor_varint(&in) == NAMES_FIRST_BYTE;
    unsigned long long size = ok ? ZSTD_getFrameContentSize(in.at, cursor_left(&in)) : 0;
    ok = ok && size <= MOST_PLAIN_BYTES; /* its codes for failure are above that too */
    if (ok) {
        char *body = alloc_resize(NULL, (size_t)size + 1, 1);
        ok = ZSTD_decompress(body, (size_t)size, in.at, cursor_left(&in)) == size &&
             read_body(cursor_over(body, (size_t)size), table);
        free(body);
    }
    return ok || fail(error, FAULT_INPUT, "the names of its functions are damaged");
}
