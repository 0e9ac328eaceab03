/* Names survive their encoding, and damaged bytes are refused. */
#include "check.h"
#include "frame_samples.h"
#include "names_codec.h"
#include "session_stream.h"

static symbol_table random_table(uint64_t *seed) {
    symbol_table table = {0};
    symbol_table_module(&table, &(code_module){"/opt/game", "abcd", true});
    symbol_table_module(&table, &(code_module){"/opt/lib.so", "", false});
    symbol_table_set_problem(&table, 1, "it is stripped");
    for (size_t left = 1 + random_below(seed, 200); left > 0; left--) {
        size_t address =
            symbol_table_address(&table, random_below(seed, 2), (int64_t)(random_next(seed) >> 20));
        for (size_t names = random_below(seed, 4); names > 0; names--) {
            int line = (int)random_below(seed, 3) * 1000;
            symbol_table_add_name(&table, address, phrase_of("f%zu", random_below(seed, 99)).text,
                                  line ? "/src/é.c" : NULL, line);
        }
    }
    return table;
}

TEST(a_table_comes_back_as_it_was) {
    for (uint64_t seed = 0, round = 0; round < 20; round++) {
        symbol_table table = random_table(&seed), read = {0};
        buffer bytes = {0};
        names_encode(&table, &bytes);
        require(names_decode(bytes.bytes, bytes.length, &read, &(fault){0}));
        require(read.address_count == table.address_count);
        assert_null(read.modules[0].problem);
        assert_string_equal(read.modules[1].problem, "it is stripped");
        for (size_t i = 0; i < table.address_count; i++) {
            const symbol_address *was = &table.addresses[i];
            const symbol_address *is =
                symbol_table_find(&read, &table.modules[was->module].file, was->offset);
            require(is && is->name_count == was->name_count);
            for (size_t n = 0; n < was->name_count; n++) {
                assert_string_equal(is->names[n].function, was->names[n].function);
                assert_int_equal(is->names[n].line, was->names[n].line);
                assert_int_equal(is->names[n].file != NULL, was->names[n].file != NULL);
            }
        }
        symbol_table_free(&table);
        symbol_table_free(&read);
        buffer_free(&bytes);
    }
}

TEST(bytes_that_are_cut_short_are_refused) {
    symbol_table table = random_table(&(uint64_t){1}), read = {0};
    buffer bytes = {0};
    names_encode(&table, &bytes);
    for (size_t length = 0; length < bytes.length; length++) {
        assert_false(names_decode(bytes.bytes, length, &read, &(fault){0}));
    }
    symbol_table_free(&table);
    symbol_table_free(&read);
    buffer_free(&bytes);
}

TEST(a_build_id_that_could_be_a_path_is_refused) {
    symbol_table table = {0}, read = {0};
    symbol_table_module(&table, &(code_module){"game", "../../file", true});
    buffer bytes = {0};
    names_encode(&table, &bytes);
    assert_false(names_decode(bytes.bytes, bytes.length, &read, &(fault){0}));
    assert_int_equal(read.module_count, 0);
    symbol_table_free(&table);
    buffer_free(&bytes);
}

TEST(version_1_leaves_names_out) {
    symbol_table table = random_table(&(uint64_t){2});
    buffer bytes = {0};
    session_stream_add_names(&(source){0}, &table, FORMAT_V1, &bytes);
    assert_int_equal(bytes.length, 0);
    session_stream_add_names(&(source){0}, &table, FORMAT_NEWEST, &bytes);
    assert_true(bytes.length > 0);
    symbol_table_free(&table);
    buffer_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_comes_back_as_it_was),
        cmocka_unit_test(bytes_that_are_cut_short_are_refused),
        cmocka_unit_test(a_build_id_that_could_be_a_path_is_refused),
        cmocka_unit_test(version_1_leaves_names_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
