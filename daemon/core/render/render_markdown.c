/* GitHub-flavoured Markdown. Names come from games, so none may become markup or a mention. */
#include "render.h"

#include "text_table.h"

#include <ctype.h>
#include <string.h>

static void add_value(value shown, buffer *out) {
    buffer plain = {0};
    text_add_value(shown, &plain);
    const char *start = buffer_text(&plain);
    for (const char *at = start; *at; at++) {
        bool in_word =
            at > start && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
        if (*at == '<' || *at == '>' || *at == '&') {
            buffer_add_text(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
            continue;
        }
        buffer_add_text(out, strchr("\\`*[]|~#$", *at) || (*at == '_' && !in_word) ? "\\" : "");
        buffer_add(out, at, 1);
        buffer_add_text(out, *at == '@' ? "&#8203;" : "");
    }
    buffer_free(&plain);
}

/* A labelled line is an item of a list, and any other a paragraph. */
static void add_line(const char *label, value shown, buffer *out) {
    if (label[0]) {
        buffer_add_text(out, "- **");
        add_value(value_text(label), out);
        buffer_add_text(out, ":** ");
    } else {
        text_add_break(out);
    }
    add_value(shown, out);
    buffer_add_text(out, label[0] ? "\n" : "\n\n");
}

static bool has_numbers(const table *rows, size_t column) {
    for (size_t row = 0; row < rows->row_count; row++) {
        if (rows->cells[row * rows->column_count + column].kind == VALUE_NUMBER) {
            return true;
        }
    }
    return false;
}

static void add_table(const table *rows, buffer *out) {
    enum {
        LABELS,
        ALIGNMENTS,
        FIRST_ROW
    };
    text_add_break(out);
    for (size_t line = 0; line < FIRST_ROW + rows->row_count; line++) {
        for (size_t column = 0; column < rows->column_count; column++) {
            const char *label = rows->columns[column].label;
            if (label && line == ALIGNMENTS) {
                buffer_add_text(out, has_numbers(rows, column) ? "|--:" : "|:--");
            } else if (label) {
                buffer_add_text(out, "| ");
                add_value(line == LABELS
                              ? value_text(label)
                              : rows->cells[(line - FIRST_ROW) * rows->column_count + column],
                          out);
                buffer_add_text(out, " ");
            }
        }
        buffer_add_text(out, "|\n");
    }
    buffer_add_text(out, "\n");
}

static void add_parts(const report *shown, buffer *out);

static void add_part(const report_part *part, buffer *out) {
    if (part->kind == PART_BREAK || part->kind == PART_GRAPH || part->kind == PART_HISTOGRAM) {
        text_add_break(out);
    } else if (part->kind == PART_GROUP) {
        add_parts(part->group, out);
    } else if (part->kind == PART_LIST) {
        for (size_t i = 0; i < part->list->count; i++) {
            value item = part->list->items[i];
            item.kind == VALUE_REPORT ? add_parts(item.nested, out)
                                      : add_line(part->label, item, out);
        }
    } else if (part->kind != PART_TABLE) {
        add_line(part->label, part->value, out);
    } else if (part->table->row_count > 0) {
        if (part->label[0]) {
            add_line("", value_text(part->label), out);
        }
        add_table(part->table, out);
    }
}

static void add_parts(const report *shown, buffer *out) {
    for (size_t i = 0; i < shown->part_count; i++) {
        if (shown->parts[i].label) {
            add_part(&shown->parts[i], out);
        }
    }
    for (size_t i = 0; i < shown->note_count; i++) {
        text_add_break(out);
        buffer_add_text(out, "> ");
        add_value(value_text(shown->notes[i]), out);
        buffer_add_text(out, "\n");
    }
}

void render_markdown(const report *shown, buffer *out) {
    buffer text = {0};
    add_parts(shown, &text);
    if (shown->verdict) {
        text_add_break(&text);
        buffer_printf(&text, "**%s:** ", shown->verdict);
        add_value(value_text(shown->reason), &text);
        buffer_add_text(&text, "\n");
    }
    buffer_add(out, text.bytes, text.length);
    buffer_free(&text);
}
