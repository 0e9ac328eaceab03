/* Names are shared by the sessions of a build, and freed with the last of them. */
#include "store_driver.h"

static const code_module GAME = {"/opt/game", "abcd", true}, ANONYMOUS = {"/opt/lib.so", "", false};

/* Adds one name, as a piece of its own. */
static void save(store *sessions, const code_module *file, int64_t session, int64_t offset,
                 const char *function) {
    stored_names all = {0};
    size_t address =
        symbol_table_address(&all.table, symbol_table_module(&all.table, file), offset);
    symbol_table_add_name(&all.table, address, function, NULL, 0);
    symbol_table piece = all.table;
    require(store_save_names(sessions, &all, &piece, &session, 1, &(fault){0}));
    stored_names_free(&all);
}

static const char *function_at(store *sessions, const code_module *file, int64_t session,
                               int64_t offset) {
    static phrase name;
    stored_names found;
    require(store_load_names(sessions, file, session, &found, &(fault){0}));
    const symbol_address *address = symbol_table_find(&found.table, file, offset);
    name = phrase_of("%s", address ? address->names[0].function : "");
    stored_names_free(&found);
    return name.text;
}

TEST(only_a_build_id_shares_names_and_retention_frees_them) {
    const char *folder = new_folder();
    store *sessions = open_store(folder, (store_options){.most_age_us = 7 * DAY_US});
    frames set = random_frames(&(uint64_t){1}, 0, 0, 10);
    int64_t old = deliver(sessions, 1, &set, ALL_FRAMES, true).id;
    maintain(sessions);
    now_unix_us += 5 * DAY_US;
    int64_t newer = deliver(sessions, 2, &set, ALL_FRAMES, true).id;
    maintain(sessions);
    save(sessions, &GAME, old, 16, "think");
    save(sessions, &GAME, newer, 32, "draw");
    save(sessions, &ANONYMOUS, old, 16, "mix");
    assert_string_equal(function_at(sessions, &ANONYMOUS, old, 16), "mix");
    assert_string_equal(function_at(sessions, &ANONYMOUS, newer, 16), "");

    now_unix_us += 5 * DAY_US;
    maintain(sessions);
    assert_string_equal(function_at(sessions, &ANONYMOUS, old, 16), "");
    assert_string_equal(function_at(sessions, &GAME, newer, 16), "think");
    assert_string_equal(function_at(sessions, &GAME, newer, 32), "draw");

    now_unix_us += 5 * DAY_US;
    maintain(sessions);
    save(sessions, &GAME, newer, 48, "too_late");
    close_store(sessions);
    assert_int_equal(run_sql(folder, "SELECT (SELECT count(*) FROM modules) + (SELECT count(*) "
                                     "FROM module_uses) + (SELECT count(*) FROM names)"),
                     0);
    frames_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_build_id_shares_names_and_retention_frees_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
