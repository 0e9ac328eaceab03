/* Sample files against the figures in the expected.tsv beside them. */
#include "reading.h"

#include "alloc.h"
#include "csv_row.h"

typedef struct {
    const char *folder;
    csv_row header;
    csv_row row;
} expectation;

/* Null if the table has no such column, or the cell is "-". */
static const char *cell(const expectation *self, const char *name) {
    span text = csv_cell(&self->row, csv_row_find(&self->header, name, 0));
    return text.length && !span_is(text, "-") ? formatted("%.*s", (int)text.length, text.bytes)
                                              : NULL;
}

static const char *path_of(const expectation *self) {
    return formatted("%s/%s", self->folder, cell(self, "file"));
}

static void for_each_row(const char *folder, void (*check)(const expectation *)) {
    expectation self = {folder, {.separator = '\t'}, {.separator = '\t'}};
    span rest = span_of(file_text(formatted("%s/expected.tsv", folder)));
    csv_row_split(&self.header, span_take(&rest, '\n'));
    require(rest.length);
    while (rest.length) {
        csv_row_split(&self.row, span_take(&rest, '\n'));
        check(&self);
    }
    csv_row_free(&self.header);
    csv_row_free(&self.row);
}

static void check_figure(const expectation *self, const char *name, double actual) {
    const char *expected = cell(self, name);
    if (expected && !(fabs(actual - strtod(expected, NULL)) <= 0.001)) {
        fail_test("%s: %s is %f, not %s", path_of(self), name, actual, expected);
    }
}

static void check_figures(const expectation *self) {
    const reading *read = read_file(path_of(self), &(file_options){.stream = cell(self, "stream")});
    size_t count = read->frames.count;
    check_figure(self, "frames", (double)count);
    assert_int_equal(read->ok, count > 0);
    if (count) {
        double *sorted_us = read->frames.frame_us, total_us = 0;
        sort_rising(sorted_us, count);
        for (size_t i = 0; i < count; i++) {
            total_us += sorted_us[i];
        }
        check_figure(self, "mean_ms", total_us / (double)count / 1000);
        check_figure(self, "p50_ms", sorted_us[count * 50 / 100] / 1000);
        check_figure(self, "p95_ms", sorted_us[count * 95 / 100] / 1000);
        check_figure(self, "p99_ms", sorted_us[count * 99 / 100] / 1000);
        check_figure(self, "max_ms", sorted_us[count - 1] / 1000);
    }
}

TEST(the_small_inputs_give_their_figures) {
    for_each_row(source_path("tests/data/inputs"), check_figures);
}

/* Other people's captures are not ours to ship. Their folder needs an expected.tsv like ours. */
TEST(public_captures_give_their_figures) {
    const char *folder = getenv("FRAMEWATCH_CAPTURES");
    if (!folder) {
        print_message("FRAMEWATCH_CAPTURES names no folder of captures, so none is checked.\n");
        skip();
    }
    for_each_row(folder, check_figures);
}

static void damage(buffer *text, uint64_t *seed) {
    static const char *const PIECES[] = {
        ",", ";", "\"", "\n", "\r", "\t", " ", "-", ".", "e99", "0", "9223372036854775807", "\xff"};
    size_t at = random_below(seed, text->length + 1);
    size_t resume = at + random_below(seed, 4);
    buffer changed = {0};
    buffer_add(&changed, text->bytes, at);
    buffer_add_text(&changed, PIECES[random_below(seed, COUNT_OF(PIECES))]);
    if (resume < text->length && random_below(seed, 10)) {
        buffer_add(&changed, text->bytes + resume, text->length - resume);
    }
    buffer_free(text);
    *text = changed;
}

static void check_damaged(const expectation *self) {
    const char *clean = file_text(path_of(self));
    uint64_t seed = strlen(clean);
    for (int trial = 0; trial < 1000; trial++) {
        buffer text = {0};
        buffer_add_text(&text, clean);
        for (int i = 0; i <= trial % 3; i++) {
            damage(&text, &seed);
        }
        const reading *read = try_reading(span_of_buffer(&text), NULL);
        const frames *set = &read->frames;
        assert_int_equal(read->ok, set->count > 0);
        for (size_t row = 0; row < set->count; row++) {
            assert_true(set->frame_us[row] >= 0 && set->start_us[row] >= 0);
            assert_true(!row || (set->number[row] > set->number[row - 1] &&
                                 set->start_us[row] >= set->start_us[row - 1]));
        }
        buffer_free(&text);
    }
}

TEST(a_damaged_input_is_refused_or_gives_frames_in_order) {
    for_each_row(source_path("tests/data/inputs"), check_damaged);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_small_inputs_give_their_figures),
        cmocka_unit_test(public_captures_give_their_figures),
        cmocka_unit_test(a_damaged_input_is_refused_or_gives_frames_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
