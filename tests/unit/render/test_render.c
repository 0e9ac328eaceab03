#include "harness.h"
#include "render.h"

static const char *rendered(report *shown, void (*render)(const report *, buffer *)) {
    buffer out = {0};
    render(shown, &out);
    const char *kept = formatted("%s", buffer_text(&out));
    buffer_free(&out);
    return kept;
}

static void add_times(report *out, paging page) {
    static const table_column COLUMNS[] = {{"frame", "frame"}, {"ms", "time"}, {"why", "why"}};
    static const double TIMES_US[] = {5000, 90000, 7000, 120000, 6000};
    table *rows = report_table(out, "rows", "", COLUMNS, 3);
    table_set_paging(rows, page);
    table_show_highest(rows, 1, 2, "See --limit.");
    for (int64_t i = 0; i < 5; i++) {
        table_add_row(rows, (value[]){value_id(i * 10), value_ms(TIMES_US[i]), value_text("gc")});
    }
}

TEST(text_shows_the_worst_rows_and_json_all_of_them) {
    report *out = report_new();
    add_times(out, (paging){NAN, 0});
    assert_string_equal(rendered(out, render_text), "frame       time  why\n"
                                                    "   10   90.00 ms  gc\n"
                                                    "   30  120.00 ms  gc\n"
                                                    "... and 3 more. See --limit.\n");
    assert_int_equal(json_array_size(array_at(parsed_json(rendered(out, render_json)), "rows")), 5);
    report_free(out);
}

TEST(a_page_says_where_the_next_starts) {
    report *out = report_new();
    add_times(out, (paging){0, 3});
    json_t *page = parsed_json(rendered(out, render_json));
    assert_near(number_at(json_array_get(array_at(page, "rows"), 0), "frame"), 10, 0);
    assert_near(number_at(page, "next_after"), 30, 0);
    assert_contains(rendered(out, render_text), "and 1 more. Continue with --after 30.");
    report_free(out);
}

TEST(json_is_one_line_and_unknown_is_null) {
    report *out = report_new();
    report_field(out, "p50_ms", "P50", value_ms(16667));
    report_field(out, "heap", "Heap", value_number(NAN, UNIT_BYTES));
    report_field(out, "at", NULL, value_number(1772402395250000.0, UNIT_TIME));
    report_field(report_group(out, "in", NULL), "n", NULL, value_count(INT64_C(1) << 53));
    report_note(out, "two\nlines");
    assert_string_equal(rendered(out, render_json),
                        "{\"p50_ms\":16.667,\"heap\":null,\"at\":\"2026-03-01T21:59:55.250Z\","
                        "\"in\":{\"n\":9007199254740992},\"notes\":[\"two\\nlines\"]}\n");
    assert_string_equal(rendered(out, render_text),
                        "P50   16.67 ms\nHeap  n/a\n\nNote: two\\x0alines\n");
    report_free(out);
}

TEST(no_control_character_of_a_name_is_written_raw) {
    static const char NAME[] = "a\x1b[2J\r\x7f\xc2\x9b\xff";
    report *out = report_new();
    report_field(out, NAME, NAME, value_text(NAME));
    report_inline(out, NULL, NAME, value_text(NAME));
    list_add(report_list(out, "list", NAME), value_text(NAME));
    table_add_row(report_table(out, "rows", NAME, &(table_column){NAME, NAME}, 1),
                  (value[]){value_text(NAME)});
    report_note(out, "%s", NAME);
    const char *outputs[] = {rendered(out, render_text), rendered(out, render_json)};
    for (size_t i = 0; i < 2; i++) {
        for (const char *at = outputs[i]; *at; at++) {
            assert_true(*at == '\n' || (*at >= ' ' && *at <= '~'));
        }
    }
    assert_contains(outputs[0], "a\\x1b[2J\\x0d\\x7f\\u009b\\xff");
    assert_string_equal(
        json_string_value(json_array_get(array_at(parsed_json(outputs[1]), "list"), 0)),
        "a\x1b[2J\r\x7f\xc2\x9b\\xff");
    report_free(out);
}

TEST(a_line_never_breaks_beside_a_figure) {
    for (int lead = 40; lead < 80; lead++) {
        report *out = report_new();
        report_say(out, NULL, "", "%0*d, once every 30 frames, with P99 12.8 ms.", lead, 0);
        assert_contains(rendered(out, render_text), "every 30 frames");
        assert_contains(rendered(out, render_text), "P99 12.8 ms");
        report_free(out);
    }
}

TEST(wide_characters_keep_columns_aligned) {
    static const table_column COLUMNS[] = {{NULL, "app"}, {NULL, "id"}};
    report *out = report_new();
    table *rows = report_table(out, NULL, "", COLUMNS, 2);
    table_add_row(rows, (value[]){value_text("ゲーム"), value_id(1)});
    table_add_row(rows, (value[]){value_text("café"), value_id(2)});
    assert_string_equal(rendered(out, render_text), "app     id\nゲーム   1\ncafé     2\n");
    report_free(out);
}

TEST(values_are_written_in_their_units) {
    assert_string_equal(value_phrase(value_count(-1234567)).text, "-1,234,567");
    assert_string_equal(value_phrase(value_number(41.3e6, UNIT_BYTES)).text, "41.3 MB");
    assert_string_equal(value_phrase(value_number(999990, UNIT_BYTES)).text, "1.0 MB");
    assert_string_equal(value_phrase(value_number(0.624, UNIT_SHARE)).text, "62%");
    assert_string_equal(value_phrase(value_seconds(179.8e6)).text, "3 min 00 s");
    assert_string_equal(value_phrase(value_seconds(18120e6)).text, "5 h 02 min");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_shows_the_worst_rows_and_json_all_of_them),
        cmocka_unit_test(a_page_says_where_the_next_starts),
        cmocka_unit_test(json_is_one_line_and_unknown_is_null),
        cmocka_unit_test(no_control_character_of_a_name_is_written_raw),
        cmocka_unit_test(a_line_never_breaks_beside_a_figure),
        cmocka_unit_test(wide_characters_keep_columns_aligned),
        cmocka_unit_test(values_are_written_in_their_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
