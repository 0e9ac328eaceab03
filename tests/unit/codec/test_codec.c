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
        block_encode(&set, round % 4 ? BLOCK_COMPRESSED : BLOCK_PLAIN, &bytes);
        require(block_decode(bytes.bytes, bytes.length, &decoded, &error));
        assert_same_frames(&decoded, &set);
        buffer_free(&bytes);
        frames_free(&set);
    }
    frames_free(&decoded);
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
    block_encode(&set, BLOCK_COMPRESSED, &bytes);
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
    block_encode(&set, BLOCK_COMPRESSED, &bytes);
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
        session_stream_begin(&info, &bytes);
        session_stream_add(&set, &bytes);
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
        bytes.bytes[SESSION_STREAM_MAGIC_BYTES - 1] = 2;
        assert_null(read_stream(&bytes, bytes.length, &error));
        assert_contains(error.message, "format version 2");
        buffer_free(&bytes);
        frames_free(&set);
    }
    source_info_free(&info);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_gives_back_what_went_in),
        cmocka_unit_test(extreme_values_survive),
        cmocka_unit_test(a_damaged_compressed_block_never_gives_other_frames),
        cmocka_unit_test(a_session_stream_keeps_everything_and_any_range_can_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
