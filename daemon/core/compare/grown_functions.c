#include "grown_functions.h"

#include "alloc.h"
#include "stack_wording.h"

enum {
    TEXT_ROWS = 8,
    GROWTH_COLUMN = 7,
};

void grown_functions_describe(const compare_result *self, size_t pair, bool is_shown, report *out) {
    static const table_column COLUMNS[] = {
        {"function", NULL},     {"file", NULL},
        {"line", NULL},         {"module", NULL},
        {NULL, "function"},     {"base_ms", "base"},
        {"new_ms", "new"},      [GROWTH_COLUMN] = {"growth_ms", "more"},
        {"base_samples", NULL}, {"new_samples", "samples"},
    };
    size_t count = 0;
    function_growth *grown = functions_that_grew(&pair_cell(self, pair)->sides[0].functions,
                                                 &pair_new_side(self, pair)->functions, &count);
    buffer text = {0};
    buffer_printf(&text, "Functions that grew%s%s, by their mean time in a frame:",
                  self->count > 1 ? " in " : "", self->count > 1 ? pair_name(self, pair) : "");
    if (is_shown && count > 0) {
        report_break(out);
    }
    table *rows =
        report_table(out, "functions", is_shown ? text.bytes : NULL, COLUMNS, COUNT_OF(COLUMNS));
    table_show_highest(rows, GROWTH_COLUMN, TEXT_ROWS, "--json has them all.");
    for (size_t i = 0; i < count; i++) {
        const function_cost *cost = grown[i].changed;
        buffer_resize(&text, 0);
        stack_say_name(&(code_name){cost->function, cost->file, cost->line}, &text);
        table_add_row(rows,
                      (value[]){value_text(cost->function), value_text(cost->file),
                                cost->line > 0 ? value_id(cost->line) : value_unknown(),
                                value_text(cost->module), value_text(text.bytes),
                                value_ms(rint(grown[i].base_us)), value_ms(rint(grown[i].new_us)),
                                value_ms(rint(grown[i].new_us - grown[i].base_us)),
                                value_count((int64_t)grown[i].base_samples),
                                value_count((int64_t)cost->samples)});
    }
    buffer_free(&text);
    free(grown);
}
