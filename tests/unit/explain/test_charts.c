#include "check.h"
#include "frame_charts.h"
#include "render.h"

#include <string.h>

static const pacing SIXTY = {.budget_us = 16667, .slow_us = 16667, .hitch_us = 25000};

static buffer graph_with_spike(size_t count, size_t spike, size_t block_rows, text_style style) {
    frame_peaks peaks = {0};
    for (size_t first = 0; first < count; first += block_rows) {
        frames block = {0};
        frames_add_rows(&block, count - first < block_rows ? count - first : block_rows);
        for (size_t row = 0; row < block.count; row++) {
            block.start_us[row] = (int64_t)(first + row) * 10000;
            block.frame_us[row] = first + row == spike ? 300000 : 10000;
        }
        frame_peaks_add(&peaks, &block);
        frames_free(&block);
    }
    report *shown = report_new();
    buffer text = {0};
    show_frame_graph(&peaks, &SIXTY, shown);
    render_styled_text(shown, style, &text);
    report_free(shown);
    return text;
}

static void one_spike_shows_in_its_place_however_the_frames_come(void **state) {
    (void)state;
    enum {
        COLUMNS = 68
    };
    for (size_t count = 100; count < 2000000; count = count * 3 + 1) {
        for (size_t quarter = 0; quarter <= 4; quarter++) {
            size_t spike = (count - 1) * quarter / 4;
            buffer text = graph_with_spike(count, spike, 1000, (text_style){0});
            buffer other = graph_with_spike(count, spike, 77, (text_style){0});
            assert_string_equal(text.bytes, other.bytes);
            const char *axis = text.bytes + strcspn(text.bytes, "+") + 1;
            size_t mark = strcspn(axis, "!");
            assert_true(fabs((double)mark - COLUMNS * (double)quarter / 4) <= 1);
            assert_int_equal(axis[mark + 1 + strspn(axis + mark + 1, "-")], '\n');
            buffer_free(&text);
            buffer_free(&other);
        }
    }
}

static void escapes_and_unicode_come_only_when_asked_for(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        text_style style = {.unicode = i & 1, .colour = i & 2};
        buffer text = graph_with_spike(100, 50, 100, style);
        assert_int_equal(strchr(text.bytes, '\033') != NULL, style.colour);
        assert_int_equal(text_width(text.bytes) != text.length, style.unicode);
        buffer_free(&text);
    }
}

static void a_histogram_counts_each_frame_once(void **state) {
    (void)state;
    distribution frame_us = {0};
    for (int i = 0; i < 5; i++) {
        distribution_add(&frame_us, (double[]){16000, 16667, 16668, 25000, 25001, 900000}, 6);
    }
    report *shown = report_new();
    show_frame_histogram(&frame_us, &SIXTY, shown);
    const frame_bins *found = shown->parts[0].bins;
    const int64_t expected[] = {10, 10, 5, 0, 5};
    assert_int_equal(found->count, 5);
    for (size_t i = 0; i < found->count; i++) {
        assert_int_equal(found->bins[i].frames, expected[i]);
    }
    report_free(shown);
    distribution_free(&frame_us);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_spike_shows_in_its_place_however_the_frames_come),
        cmocka_unit_test(escapes_and_unicode_come_only_when_asked_for),
        cmocka_unit_test(a_histogram_counts_each_frame_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
