#include "upload.h"

#include "alloc.h"
#include "log.h"
#include "names_codec.h"
#include "quantity.h"
#include "render.h"
#include "varint.h"

#include <string.h>

enum {
    MOST_QUESTION_BYTES = 4 << 20, /* about a million addresses */
};

struct upload {
    naming *names;
    int64_t bytes_left;
    kept_draft *draft; /* for :symbols */
    phrase file_name;
    buffer question; /* for :names */
    int64_t session;
};

bool upload_is_line(const char *first_word) {
    return strcmp(first_word, ":symbols") == 0 || strcmp(first_word, ":names") == 0;
}

upload *upload_begin(naming *names, const words *line, fault *error) {
    if (line->count != 3) {
        fail(error, FAULT_USAGE, "write :symbols BYTES NAME, or :names BYTES SESSION");
        return NULL;
    }
    upload made = {.names = names};
    bool is_file = strcmp(line->items[0], ":symbols") == 0;
    int64_t most_bytes = is_file ? (int64_t)LARGEST_EXACT : MOST_QUESTION_BYTES;
    bool ok = parse_integer(line->items[1], 1, most_bytes, &made.bytes_left, error);
    if (ok && is_file) {
        made.file_name = phrase_of("%s", line->items[2]);
        made.draft = kept_draft_begin(naming_kept(names), made.bytes_left, error);
    }
    if (is_file ? !made.draft
                : !ok || !parse_integer(line->items[2], 0, INT64_MAX, &made.session, error)) {
        return NULL;
    }
    upload *self = alloc_zeroed(1, sizeof *self);
    *self = made;
    return self;
}

int64_t upload_bytes_left(const upload *self) {
    return self->bytes_left;
}

void upload_take(upload *self, buffer *input) {
    size_t length =
        (int64_t)input->length < self->bytes_left ? input->length : (size_t)self->bytes_left;
    if (self->draft) {
        kept_draft_write(self->draft, input->bytes, length);
    } else {
        buffer_add(&self->question, input->bytes, length);
    }
    buffer_consume(input, length);
    self->bytes_left -= (int64_t)length;
}

static bool keep_file(upload *self, buffer *answer, fault *error) {
    symbol_file_facts facts;
    if (!kept_draft_keep(self->draft, self->file_name.text, &facts, error)) {
        return false;
    }
    log_line(LEVEL_INFO, "the symbols of %s were added from the console, for build id %s",
             self->file_name.text, facts.build_id.text);
    report *result = report_new();
    report_field(result, "build_id", NULL, value_text(facts.build_id.text));
    report_field(result, "has", NULL, value_text(symbol_detail_name(facts.detail)));
    report_field(result, "sessions", NULL,
                 value_count(naming_use_kept(self->names, facts.build_id.text)));
    render_json(result, answer);
    report_free(result);
    return true;
}

bool upload_answer(upload *self, buffer *answer, fault *error) {
    if (self->draft) {
        return keep_file(self, answer, error);
    }
    symbol_table wanted = {0};
    bool ok = names_decode(self->question.bytes, self->question.length, &wanted, error);
    if (ok) {
        naming_name(self->names, self->session, &wanted);
        names_encode(&wanted, answer);
    }
    symbol_table_free(&wanted);
    return ok;
}

void upload_free(upload *self) {
    if (self) {
        kept_draft_free(self->draft);
        buffer_free(&self->question);
        free(self);
    }
}
