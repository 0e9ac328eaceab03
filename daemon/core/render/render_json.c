/* Jansson encodes each value. The structure around them is written as it is walked, so that a list
 * of a million frames never exists as a tree. */
#include "render.h"

#include "alloc.h"
#include "os_libc.h"

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <time.h>

static void add_object(const report *shown, buffer *out);
static void add_array(const value_list *list, buffer *out);

/* ASCII only, so that no control character of a name reaches a terminal. Twelve digits keep every
 * microsecond and hide the noise of binary fractions. */
static void add_encoded(json_t *encoded, buffer *out) {
    json_dump_callback(encoded, buffer_sink, out,
                       JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    json_decref(encoded);
}

static void add_string(const char *text, buffer *out) {
    static const char DELETE = 0x7f; /* the one control that JSON lets through */
    size_t from = out->length;
    json_t *string = json_string(text);
    if (!string) {
        char *valid = text_import(text, strlen(text));
        string = json_string(valid);
        free(valid);
    }
    add_encoded(string, out);
    for (char *found; (found = memchr(out->bytes + from, DELETE, out->length - from));) {
        char *rest = alloc_text(found + 1);
        from = (size_t)(found - out->bytes);
        buffer_resize(out, from);
        buffer_printf(out, "\\u007f%s", rest);
        free(rest);
    }
}

static void add_time(double unix_us, buffer *out) {
    time_t seconds = (time_t)floor(unix_us / 1e6);
    struct tm parts;
    char text[64];
    if (gmtime_r(&seconds, &parts) && strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &parts)) {
        buffer_printf(out, "\"%s.%03.0fZ\"", text, floor(fmod(unix_us, 1e6) / 1e3));
    } else {
        buffer_add_text(out, "null");
    }
}

static void add_value(value shown, buffer *out) {
    if (shown.kind == VALUE_REPORT) {
        add_object(shown.nested, out);
    } else if (shown.kind == VALUE_LIST) {
        add_array(shown.list, out);
    } else if (shown.kind == VALUE_TEXT) {
        add_string(shown.text, out);
    } else if (shown.kind != VALUE_NUMBER) {
        buffer_add_text(out, shown.kind == VALUE_UNKNOWN ? "null" : shown.flag ? "true" : "false");
    } else if (shown.unit == UNIT_TIME || shown.unit == UNIT_CLOCK) {
        add_time(shown.number, out);
    } else if (shown.number == rint(shown.number) && fabs(shown.number) <= 0x1p53) {
        add_encoded(json_integer((json_int_t)shown.number), out);
    } else {
        add_encoded(json_real(shown.number), out);
    }
}

static void add_comma(buffer *out) {
    char last = out->bytes[out->length - 1];
    if (last != '{' && last != '[') {
        buffer_add_text(out, ",");
    }
}

static void add_key(const char *key, buffer *out) {
    add_comma(out);
    add_string(key, out);
    buffer_add_text(out, ":");
}

static void add_table(const table *rows, buffer *out) {
    buffer *keys = alloc_zeroed(rows->column_count, sizeof *keys);
    for (size_t column = 0; column < rows->column_count; column++) {
        if (rows->columns[column].key) {
            add_string(rows->columns[column].key, &keys[column]);
            buffer_add_text(&keys[column], ":");
        }
    }
    buffer_add_text(out, "[");
    for (size_t row = 0; row < rows->row_count; row++) {
        buffer_add_text(out, row > 0 ? ",{" : "{");
        for (size_t column = 0; column < rows->column_count; column++) {
            if (rows->columns[column].key) {
                add_comma(out);
                buffer_add(out, keys[column].bytes, keys[column].length);
                add_value(rows->cells[row * rows->column_count + column], out);
            }
        }
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "]");
    if (rows->rows_past_limit > 0) {
        add_key("next_after", out);
        add_value(rows->cells[(rows->row_count - 1) * rows->column_count], out);
    }
    for (size_t column = 0; column < rows->column_count; column++) {
        buffer_free(&keys[column]);
    }
    free(keys);
}

static void add_array(const value_list *list, buffer *out) {
    buffer_add_text(out, "[");
    for (size_t i = 0; i < list->count; i++) {
        add_comma(out);
        add_value(list->items[i], out);
    }
    buffer_add_text(out, "]");
}

static void add_part(const report_part *part, buffer *out) {
    if (part->kind == PART_TABLE) {
        add_table(part->table, out);
    } else if (part->kind == PART_GROUP) {
        add_object(part->group, out);
    } else if (part->kind == PART_LIST) {
        add_array(part->list, out);
    } else {
        add_value(part->value, out);
    }
}

static void add_members(const report *shown, buffer *out) {
    for (size_t i = 0; i < shown->part_count; i++) {
        if (shown->parts[i].key) {
            add_key(shown->parts[i].key, out);
            add_part(&shown->parts[i], out);
        }
    }
}

static void add_notes(const report *shown, buffer *out) {
    add_key("notes", out);
    buffer_add_text(out, "[");
    for (size_t i = 0; i < shown->note_count; i++) {
        add_comma(out);
        add_string(shown->notes[i], out);
    }
    buffer_add_text(out, "]");
}

static void add_object(const report *shown, buffer *out) {
    buffer_add_text(out, "{");
    add_members(shown, out);
    if (shown->note_count > 0) {
        add_notes(shown, out);
    }
    buffer_add_text(out, "}");
}

void render_json(const report *shown, buffer *out) {
    buffer_add_text(out, "{");
    add_members(shown, out);
    add_notes(shown, out);
    buffer_add_text(out, "}\n");
}

void render_json_fault(const fault *error, buffer *out) {
    buffer_printf(out, "{\"error\":{\"code\":\"%s\",\"message\":", fault_code_name(error->code));
    add_string(error->message, out);
    buffer_add_text(out, "}}\n");
}
