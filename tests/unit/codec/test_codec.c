#include "samples.h"

#include "block.h"
#include "session_stream.h"
#include "varint.h"

/* Frames with gaps between them, and a marker on the unfinished frame after them. */
static frames broken_run(uint64_t *seed, size_t most_rows) {
    frames set = {0};
    for (size_t part = 1 + random_below(seed, 3); part > 0; part--) {
        int64_t end = frames_span(&set).end;
        frames_add_gap(&set, (frame_range){end, end + (int64_t)random_below(seed, 3) * 500});
        frames more = random_frames(seed, frames_span(&set).end, frames_end_us(&set),
                                    random_below(seed, most_rows / 3));
        frames_append(&set, &more, ALL_FRAMES);
        frames_free(&more);
    }
    frames_add_marker(&set, frames_span(&set).end, "quit");
    return set;
}

TEST(a_block_gives_back_what_went_in) {
    uint64_t seed = 11;
    frames decoded = {0};
    for (int round = 0; round < 300; round++) {
        frames set = broken_run(&seed, round % 10 ? 40 : 3000);
        buffer bytes = {0};
        fault error;
        block_encode(&set, FORMAT_NEWEST, round % 4 ? BLOCK_COMPRESSED : BLOCK_PLAIN, &bytes);
        require(block_decode(bytes.bytes, bytes.length, &decoded, &error));
        assert_same_frames(&decoded, &set);
        buffer_free(&bytes);
        frames_free(&set);
    }
    frames_free(&decoded);
}

TEST(version_1_keeps_the_series_and_events_that_it_had_room_for) {
    uint64_t seed = 12;
    frames decoded = {0};
    for (int round = 0; round < 100; round++) {
        frames set = broken_run(&seed, 300);
        buffer bytes = {0};
        fault error;
        block_encode(&set, FORMAT_V1, round % 2 ? BLOCK_COMPRESSED : BLOCK_PLAIN, &bytes);
        assert_int_equal(bytes.bytes[0], round % 2);
        require(block_decode(bytes.bytes, bytes.length, &decoded, &error));
        for (size_t i = 0; i < set.series_count; i++) {
            for (size_t row = 0; row < set.count && set.series[i].type > SERIES_RESIDENT; row++) {
                set.series[i].values[row] = UNKNOWN;
            }
        }
        for (event_kind kind = EVENT_GAP + 1; kind < EVENT_KIND_COUNT; kind++) {
            events_free(&set.events[kind]);
        }
        assert_same_frames(&decoded, &set);
        buffer_free(&bytes);
        frames_free(&set);
    }
    frames_free(&decoded);
}

TEST(an_event_keeps_its_numbers_and_payload) {
    static const char PAYLOAD[300] = {1, 0, -1, [299] = 7};
    frames set = {0}, decoded = {0};
    frames_add_event(&set, EVENT_MARKER,
                     (frame_event){{4, 5}, "", {INT64_MIN, 0, INT64_MAX}, PAYLOAD, sizeof PAYLOAD});
    frames_add_event(&set, EVENT_SECTION, (frame_event){{0, 2}, "a", {0, 0, 0, 1}, PAYLOAD, 2});
    frames_add_event(&set, EVENT_SECTION, (frame_event){{2, 3}, "a", {0, 0, 0, 1}, PAYLOAD, 2});
    frames_add_event(&set, EVENT_SECTION, (frame_event){{3, 4}, "a", {0, 0, 0, 1}, PAYLOAD + 1, 2});
    assert_int_equal(set.events[EVENT_SECTION].count, 2);
    buffer bytes = {0};
    fault error;
    block_encode(&set, FORMAT_NEWEST, BLOCK_PLAIN, &bytes);
    require(block_decode(bytes.bytes, bytes.length, &decoded, &error));
    assert_same_frames(&decoded, &set);
    buffer_free(&bytes);
    frames_free(&set);
    frames_free(&decoded);
}

/* The bytes are written from docs/storage.md, and not by the encoder. */
// clang-format off
#define TWO_PLAIN_ROWS 2, 2
#define ROWS_OF_50_US 2, 11, /* first */ 7, 0, /* skips */ 2, 0, 0, /* delays */ 2, 0, 0, 2, 0, 100
#define MARKER_ON(frame) 0, 8, 0, 1, frame, 1, 1, 'm', 0, 0
#define BUSY_5_US 1, 5, 3, 0, 2, 0, 10
#define DECODES(set, ...) \
    block_decode((uint8_t[]){__VA_ARGS__}, sizeof (uint8_t[]){__VA_ARGS__}, set, &(fault){0})
// clang-format on

TEST(a_reader_skips_what_a_later_version_adds) {
    frames set = {0};
    require(DECODES(&set, TWO_PLAIN_ROWS, 99, 2, 0xff, 0xff,                    /* a tag */
                    0, 3, 99, 0xff, 0xff,                                       /* an event kind */
                    1, 3, 99, 0xff, 0xff,                                       /* a series type */
                    0, 17, 0, 1, 8, 1, 1, 'm', 9, 2, 0, 0, 0, 0, 0, 0, 0, 2, 0, /* nine numbers */
                    BUSY_5_US, ROWS_OF_50_US));
    assert_true(set.count == 2 && set.number[1] == 8 && set.frame_us[1] == 50);
    assert_true(set.series_count == 1 && frames_values(&set, SERIES_BUSY)[1] == 5);
    require(set.events[EVENT_MARKER].count == 1);
    assert_string_equal(set.events[EVENT_MARKER].items[0].text, "m");
    assert_int_equal(set.events[EVENT_MARKER].items[0].numbers[0], 1);
    frames_free(&set);
}

TEST(parts_that_are_missing_repeated_or_out_of_order_are_refused) {
    frames set = {0};
    assert_true(DECODES(&set, TWO_PLAIN_ROWS, MARKER_ON(7), MARKER_ON(8), ROWS_OF_50_US));
    assert_false(DECODES(&set, TWO_PLAIN_ROWS, MARKER_ON(8), MARKER_ON(7), ROWS_OF_50_US));
    assert_false(DECODES(&set, TWO_PLAIN_ROWS, BUSY_5_US));
    assert_false(DECODES(&set, TWO_PLAIN_ROWS, ROWS_OF_50_US, BUSY_5_US));
    assert_false(DECODES(&set, TWO_PLAIN_ROWS, ROWS_OF_50_US, ROWS_OF_50_US));
    assert_false(DECODES(&set, TWO_PLAIN_ROWS, ROWS_OF_50_US, 99, 1));
    frames_free(&set);
}

TEST(extreme_values_survive) {
    frames set = {0}, decoded = {0};
    add_frames(&set, 3, 0);
    set.frame_us[2] = 2592e9;
    memcpy(frames_ensure_series(&set, SERIES_COUNTER, "whole")->values,
           (double[]){0x1p61, -0x1p61, 0x1p61}, 3 * sizeof(double));
    memcpy(frames_ensure_series(&set, SERIES_COUNTER, "real")->values,
           (double[]){1.7e308, -5e-324, 0.1}, 3 * sizeof(double));
    memcpy(frames_ensure_series(&set, SERIES_HEAP, "")->values, (double[]){0, 0x1p53 - 1, 1},
           3 * sizeof(double));
    buffer bytes = {0};
    fault error;
    block_encode(&set, FORMAT_NEWEST, BLOCK_COMPRESSED, &bytes);
    require(block_decode(bytes.bytes, bytes.length, &decoded, &error));
    assert_same_frames(&decoded, &set);
    buffer_free(&bytes);
    frames_free(&set);
    frames_free(&decoded);
}

TEST(a_damaged_compressed_block_never_gives_other_frames) {
    uint64_t seed = 5;
    frames set = random_frames(&seed, 0, 0, 60), decoded = {0};
    buffer bytes = {0};
    fault error;
    block_encode(&set, FORMAT_NEWEST, BLOCK_COMPRESSED, &bytes);
    for (size_t at = 0; at < bytes.length; at++) {
        assert_false(block_decode(bytes.bytes, at, &decoded, &error));
        bytes.bytes[at] ^= 0x10;
        if (block_decode(bytes.bytes, bytes.length, &decoded, &error)) {
            assert_same_frames(&decoded, &set);
        }
        bytes.bytes[at] ^= 0x10;
    }
    buffer_free(&bytes);
    frames_free(&set);
    frames_free(&decoded);
}

static bool read_bytes(void *context, void *bytes, size_t length, fault *error) {
    cursor *in = context;
    if (cursor_left(in) < length) {
        return fail(error, FAULT_INPUT, "cut short");
    }
    memcpy(bytes, in->at, length);
    in->at += length;
    return true;
}

static source *read_stream(const buffer *bytes, size_t length, fault *error) {
    cursor in = cursor_over(bytes->bytes, length);
    return session_stream_read(read_bytes, &in, error);
}

TEST(a_session_stream_keeps_everything_and_any_range_can_be_read) {
    uint64_t seed = 13;
    source_info info = {.pid = 9, .start_unix_us = 1772402395000001, .target_fps = 59.94};
    source_info_set_tag(&info, "app", "block-rush");
    source_info_set_tag(&info, "device", "pixel \"7\"");
    source_info_set_role(&info, SERIES_COUNTER, "sprites", ROLE_DRAW_CALLS);
    for (int round = 0; round < 8; round++) {
        frames set = broken_run(&seed, 20000);
        buffer bytes = {0};
        fault error;
        session_stream_begin(&info, FORMAT_NEWEST, &bytes);
        session_stream_add(&set, FORMAT_NEWEST, &bytes);
        session_stream_end(&bytes);
        source *read = read_stream(&bytes, bytes.length, &error);
        require(read);
        assert_string_equal(source_info_tag(&read->info, "device"), "pixel \"7\"");
        assert_int_equal(source_info_role(&read->info, SERIES_COUNTER, "sprites"), ROLE_DRAW_CALLS);
        assert_int_equal(read->info.start_unix_us, info.start_unix_us);
        assert_near(read->info.target_fps, 59.94, 0);
        assert_int_equal(read->info.frame_count, set.count);
        assert_int_equal(read->info.dropped, frames_dropped(&set));
        assert_source_has(read, &set, &seed);
        source_close(read);
        assert_null(read_stream(&bytes, random_below(&seed, bytes.length), &error));
        bytes.bytes[SESSION_STREAM_MAGIC_BYTES - 1] = 99;
        assert_null(read_stream(&bytes, bytes.length, &error));
        assert_contains(error.message, "format version 99");
        buffer_free(&bytes);
        frames_free(&set);
    }
    source_info_free(&info);
}

TEST(an_event_may_come_a_block_before_its_frame) {
    uint64_t seed = 2;
    frames all = {0},
           blocks[2] = {random_frames(&seed, 0, 0, 9), random_frames(&seed, 9, 1 << 30, 9)};
    frames_add_marker(&blocks[0], 9, "unfinished");
    buffer bytes = {0};
    fault error;
    session_stream_begin(&(source_info){0}, FORMAT_NEWEST, &bytes);
    for (size_t i = 0; i < 2; i++) {
        session_stream_add(&blocks[i], FORMAT_NEWEST, &bytes);
        frames_append(&all, &blocks[i], ALL_FRAMES);
        frames_free(&blocks[i]);
    }
    session_stream_end(&bytes);
    source *read = read_stream(&bytes, bytes.length, &error);
    require(read);
    assert_source_has(read, &all, &seed);
    source_close(read);
    buffer_free(&bytes);
    frames_free(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_gives_back_what_went_in),
        cmocka_unit_test(version_1_keeps_the_series_and_events_that_it_had_room_for),
        cmocka_unit_test(an_event_keeps_its_numbers_and_payload),
        cmocka_unit_test(a_reader_skips_what_a_later_version_adds),
        cmocka_unit_test(parts_that_are_missing_repeated_or_out_of_order_are_refused),
        cmocka_unit_test(extreme_values_survive),
        cmocka_unit_test(a_damaged_compressed_block_never_gives_other_frames),
        cmocka_unit_test(a_session_stream_keeps_everything_and_any_range_can_be_read),
        cmocka_unit_test(an_event_may_come_a_block_before_its_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
