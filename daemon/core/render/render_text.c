#include "render.h"

#include "alloc.h"
#include "text.h"
#include "text_pen.h"
#include "text_table.h"

#include <ctype.h>
#include <string.h>

enum {
    LINE_WIDTH = 80,
    LONGEST_UNBROKEN = 24,
    GRAPH_LINES = 4,
};

static void add_parts(const report *shown, text_style style, buffer *out);

/* A figure stays with the words on both sides of it, as in "every 30 frames" or "P99 48 ms". */
static char *end_of_unbroken(char *word) {
    char *end = word + strcspn(word, " ");
    while (end > word && *end == ' ' && end - word < LONGEST_UNBROKEN &&
           (isdigit((unsigned char)end[-1]) ||
            (isalpha((unsigned char)end[-1]) && isdigit((unsigned char)end[1])))) {
        end += 1 + strcspn(end + 1, " ");
    }
    return end;
}

/* Appends printable text that starts at column `indent`, breaking its lines at spaces. */
static void add_wrapped(char *text, size_t indent, buffer *out) {
    size_t column = indent;
    while (*text) {
        size_t spaces = strspn(text, " ");
        char *word = text + spaces;
        text = end_of_unbroken(word);
        char saved = *text;
        *text = '\0';
        size_t width = text_width(word);
        if (column > indent && column + spaces + width > LINE_WIDTH) {
            buffer_printf(out, "\n%*s", (int)indent, "");
            column = indent;
            spaces = 0;
        }
        buffer_printf(out, "%*s%s", (int)spaces, "", word);
        column += spaces + width;
        *text = saved;
    }
}

static size_t label_width(const char *label) {
    buffer text = {0};
    text_add_printable(&text, label);
    size_t width = text_width(buffer_text(&text));
    buffer_free(&text);
    return width;
}

/* One line, with its value at column `indent`. */
static void add_field(const char *label, size_t indent, value shown, buffer *out) {
    buffer text = {0};
    buffer_reserve(&text, 0);
    text_add_value(shown, &text);
    text_add_printable(out, label);
    buffer_printf(out, "%*s", (int)(indent - label_width(label)), "");
    add_wrapped(text.bytes, indent, out);
    buffer_add_text(out, "\n");
    buffer_free(&text);
}

static void add_inline(const report_part *part, buffer *out) {
    if (out->length > 0) {
        buffer_resize(out, out->length - 1);
        buffer_add_text(out, "   ");
    }
    text_add_printable(out, part->label);
    buffer_add_text(out, part->label[0] ? " " : "");
    text_add_value(part->value, out);
    buffer_add_text(out, "\n");
}

static void add_title(const char *title, buffer *out) {
    if (title[0]) {
        add_field("", 0, value_text(title), out);
    }
}

/* Where values start in a report's labelled lines. */
static size_t value_column(const report *shown) {
    size_t widest = 0;
    for (size_t i = 0; i < shown->part_count; i++) {
        const report_part *part = &shown->parts[i];
        bool has_lines = part->kind == PART_FIELD || (part->kind == PART_LIST && part->list->count);
        size_t width = has_lines && part->label ? label_width(part->label) : 0;
        widest = width > widest ? width : widest;
    }
    return widest + 2;
}

static void add_list(const report_part *part, size_t indent, text_style style, buffer *out) {
    for (size_t i = 0; i < part->list->count; i++) {
        value item = part->list->items[i];
        if (item.kind == VALUE_REPORT) {
            add_title(i == 0 ? part->label : "", out);
            add_parts(item.nested, style, out);
        } else {
            add_field(i == 0 ? part->label : "", indent, item, out);
        }
    }
}

static void add_chart(const report_part *part, text_style style, buffer *out) {
    text_pen drawing = text_pen_new(style, out);
    text_add_break(out);
    add_title(part->label, out);
    if (part->kind == PART_GRAPH) {
        chart_graph(&drawing.pen, part->graph, LINE_WIDTH - 1, GRAPH_LINES);
    } else {
        chart_histogram(&drawing.pen, part->bins, LINE_WIDTH - 1);
    }
    text_add_break(out);
}

static void add_part(const report_part *part, size_t indent, text_style style, buffer *out) {
    switch (part->kind) {
    case PART_FIELD:
        add_field(part->label, indent, part->value, out);
        break;
    case PART_INLINE:
        add_inline(part, out);
        break;
    case PART_BREAK:
        text_add_break(out);
        break;
    case PART_TABLE:
        if (part->table->row_count > 0) {
            add_title(part->label, out);
            text_add_table(part->table, out);
        }
        break;
    case PART_GROUP:
        add_title(part->label, out);
        add_parts(part->group, style, out);
        break;
    case PART_LIST:
        add_list(part, indent, style, out);
        break;
    case PART_GRAPH:
    case PART_HISTOGRAM:
        add_chart(part, style, out);
        break;
    }
}

static void add_parts(const report *shown, text_style style, buffer *out) {
    size_t indent = value_column(shown);
    for (size_t i = 0; i < shown->part_count; i++) {
        const report_part *part = &shown->parts[i];
        if (part->label) {
            add_part(part, part->label[0] ? indent : 0, style, out);
        }
    }
    if (shown->note_count > 0) {
        text_add_break(out);
    }
    for (size_t i = 0; i < shown->note_count; i++) {
        add_field("Note:", sizeof "Note:", value_text(shown->notes[i]), out);
    }
}

static void add_verdict(const report *shown, text_style style, buffer *out) {
    buffer line = {0};
    buffer_printf(&line, "%s: %s", shown->verdict, shown->reason);
    text_add_break(out);
    text_pen marker = text_pen_new(style, out);
    marker.pen.write(&marker.pen,
                     shown->status == EXIT_OK             ? TONE_GOOD
                     : shown->status == EXIT_INCONCLUSIVE ? TONE_WARNING
                                                          : TONE_BAD,
                     "");
    add_title(line.bytes, out);
    buffer_resize(out, out->length - 1);
    marker.pen.write(&marker.pen, TONE_PLAIN, "\n");
    buffer_free(&line);
}

void render_styled_text(const report *shown, text_style style, buffer *out) {
    buffer text = {0};
    add_parts(shown, style, &text);
    if (shown->verdict) {
        add_verdict(shown, style, &text);
    }
    if (text.length >= 2 && text.bytes[text.length - 2] == '\n') {
        buffer_resize(&text, text.length - 1);
    }
    buffer_add(out, text.bytes, text.length);
    buffer_free(&text);
}

void render_text_fault(const fault *error, buffer *out) {
    char *message = alloc_text(error->message);
    buffer_add_text(out, "error: ");
    for (char *rest = message, *line; (line = text_cut(&rest, '\n'));) {
        text_add_printable(out, line);
        buffer_add_text(out, "\n");
    }
    free(message);
}
