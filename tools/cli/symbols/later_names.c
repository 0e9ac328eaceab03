#include "later_names.h"

#include "alloc.h"
#include "kept_symbols.h"
#include "names_codec.h"

#include <inttypes.h>

static bool give_whole(void *question, buffer *piece, fault *error) {
    (void)error;
    buffer_add(piece, ((buffer *)question)->bytes, ((buffer *)question)->length);
    return true;
}

void names_from_daemon(const console_client *console, int64_t session, symbol_table *wanted) {
    symbol_table asked = {0};
    for (size_t i = 0; i < wanted->address_count; i++) {
        const symbol_address *address = &wanted->addresses[i];
        const code_module *file = &wanted->modules[address->module].file;
        if (!symbol_address_has_line(address) && (session > 0 || file->build_id[0])) {
            symbol_table_address(&asked, symbol_table_module(&asked, file), address->offset);
        }
    }
    buffer question = {0}, answer = {0};
    names_encode(&asked, &question);
    phrase bytes = phrase_of("%zu", question.length), id = phrase_of("%" PRId64, session);
    console_upload body = {(int64_t)question.length, give_whole, &question};
    fault ignored;
    if (asked.address_count > 0 &&
        console_send(console, (const char *[]){":names", bytes.text, id.text}, 3, &body, &answer,
                     &ignored) &&
        names_decode(answer.bytes, answer.length, &asked, &ignored)) {
        symbol_table_fill(wanted, &asked);
    }
    buffer_free(&question);
    buffer_free(&answer);
    symbol_table_free(&asked);
}

typedef struct {
    source base;
    source *file;
    const console_client *console;
} named_file;

static bool scan(source *base, frame_range range, frames_visitor visit, void *context,
                 fault *error) {
    source *file = ((named_file *)base)->file;
    return file->scan(file, range, visit, context, error);
}

static bool frame_at(source *base, int64_t time_us, int64_t *number, fault *error) {
    source *file = ((named_file *)base)->file;
    return file->frame_at(file, time_us, number, error);
}

static void release(source *base) {
    source_close(((named_file *)base)->file);
}

static void name_addresses(source *base, symbol_table *wanted) {
    const named_file *self = (named_file *)base;
    source_name_addresses(self->file, wanted);
    fault ignored;
    char *folder = kept_symbols_default_folder(&ignored);
    if (folder) {
        kept_symbols_name(folder, wanted);
    }
    free(folder);
    names_from_daemon(self->console, 0, wanted);
}

source *with_later_names(source *file, const console_client *console) {
    if (!file || !file->name_addresses) {
        return file;
    }
    named_file *self = alloc_zeroed(1, sizeof *self);
    *self = (named_file){
        {source_info_copy(&file->info), scan, frame_at, release, name_addresses}, file, console};
    return &self->base;
}
