/* `symbols add` and `symbols list`, for a game whose files the daemon cannot read. */
#include "sampled_game.h"

#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static const char *play_remote(const test_daemon *daemon, game_file game) {
    game.path = "/opt/arena/arena";
    return play_game(daemon, game);
}

static json_t *row_of(const test_daemon *daemon, const char *table, game_file game) {
    json_t *rows = array_at(cli_json(daemon, ARGS("symbols", "list")), table);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (strcmp(text_at(json_array_get(rows, i), "build_id"), game.build_id) == 0) {
            return json_array_get(rows, i);
        }
    }
    return NULL;
}

static json_t *add(const test_daemon *daemon, const char *path) {
    return array_at(cli_json(daemon, ARGS("symbols", "add", path)), "added");
}

TEST(a_file_that_is_added_after_the_run_names_it_for_good) {
    test_daemon *daemon = *state;
    game_file game = compile_routes("after", "-g");
    const char *id = play_remote(daemon, game);
    play_remote(daemon, game);
    json_t *lacking = row_of(daemon, "modules", game);
    assert_string_equal(text_at(lacking, "module"), "arena");
    assert_int_equal(number_at(lacking, "sessions"), 2);
    assert_int_equal(number_at(lacking, "unnamed"), 3);
    assert_contains(cli(daemon, ARGS("symbols")).out, "symbols add");

    assert_int_equal(number_at(json_array_get(add(daemon, game.path), 0), "sessions"), 2);
    assert_string_equal(text_at(row_of(daemon, "files", game), "name"), "after");
    assert_int_equal(number_at(row_of(daemon, "modules", game), "unnamed"), 0);
    daemon_stop(daemon, SIGKILL);
    shell_output(formatted("rm -r '%s' '%s/symbols'", game.path, daemon->data));
    daemon_start(daemon);
    assert_string_equal(names_of(daemon, id).text, ALL_LINES);
    assert_string_equal(names_of(daemon, id).problems, "");
}

TEST(a_file_that_is_added_before_the_run_names_only_its_own_build) {
    game_file game = compile_routes("before", "-g"), other = compile_routes("other", "-g");
    add(*state, game.path);
    require(unlink(game.path) == 0);
    assert_string_equal(names_of(*state, play_remote(*state, game)).text, ALL_LINES);
    assert_string_equal(names_of(*state, play_remote(*state, other)).text, NO_NAMES);
}

TEST(a_folder_gives_the_best_file_of_each_build) {
    game_file game = compile_routes("folder/bin/game", "-g");
    game_file library = compile_routes("folder/lib/deep/libai.so", "-shared -fPIC");
    compile_routes("folder/anonymous", "-g -Wl,--build-id=none");
    shell_output(formatted("cd '%s'; objcopy --only-keep-debug bin/game z.debug; strip bin/game; "
                           "mkfifo pipe; ln -s . circle; echo text > notes",
                           scratch_path("folder")));
    json_t *answer = cli_json(*state, ARGS("symbols", "add", scratch_path("folder")));
    assert_int_equal(json_array_size(array_at(answer, "added")), 2);
    assert_contains(json_string_value(json_array_get(array_at(answer, "notes"), 0)), "--build-id");
    assert_string_equal(names_of(*state, play_remote(*state, game)).text, ALL_LINES);
    assert_string_equal(names_of(*state, play_remote(*state, library)).text, ALL_FUNCTIONS);
}

TEST(a_better_file_replaces_a_worse_one_and_not_the_reverse) {
    game_file game = compile_routes("better", "-g");
    const char *worse = scratch_path("worse"), *id = play_remote(*state, game);
    shell_output(formatted("strip -g -o '%s' '%s'", worse, game.path));
    add(*state, worse);
    assert_string_equal(names_of(*state, id).text, ALL_FUNCTIONS);
    add(*state, game.path);
    assert_string_equal(names_of(*state, id).text, ALL_LINES);
    add(*state, worse);
    assert_string_equal(text_at(row_of(*state, "files", game), "has"), "lines");
}

TEST(a_file_of_many_pieces_reaches_a_console_on_tcp) {
    const char *address = formatted("127.0.0.1:%d", free_port());
    test_daemon daemon = daemon_prepare(ARGS("--console", address));
    daemon_start(&daemon);
    game_file game = compile_routes("large", "-g");
    shell_output(formatted("seq 500000 >> '%s'", game.path));
    cli_json(NULL, ARGS("--console", address, "symbols", "add", game.path));
    shell_output(formatted("cmp '%s' '%s/symbols/%s'", game.path, daemon.data, game.build_id));
    assert_int_equal(daemon_stop(&daemon, SIGTERM), 0);
}

TEST(a_session_file_from_before_is_named_by_what_is_added_later) {
    game_file game = compile_routes("later", "-g");
    const char *file = scratch_path("early.fws");
    cli_json(*state, ARGS("export", play_remote(*state, game), "-o", file));
    add(*state, game.path);
    assert_string_equal(names_in_file(file).text, NO_NAMES);
    assert_string_equal(names_of(*state, file).text, ALL_LINES);

    assert_string_equal(names_of(NULL, file).text, NO_NAMES);
    assert_contains(cli(NULL, ARGS("symbols", "add", game.path)).out, "No daemon is running");
    require(row_of(NULL, "files", game));
    assert_string_equal(names_of(NULL, file).text, ALL_LINES);
    assert_string_equal(names_of(NULL, file).problems, "");
}

TEST(part_of_a_session_is_exported_with_its_names) {
    const char *file = scratch_path("part.fws");
    const char *id = play_game(*state, compile_routes("part", "-g"));
    cli_json(*state, ARGS("export", id, "--frames", "1:", "-o", file));
    assert_string_equal(names_in_file(file).text, ALL_LINES);
}

TEST(the_oldest_files_go_past_the_limit_and_a_larger_one_is_refused) {
    test_daemon daemon = daemon_prepare(ARGS("--keep-symbols", "2500kB"));
    daemon_start(&daemon);
    game_file games[3];
    for (size_t i = 0; i < 3; i++) {
        games[i] = compile_routes("bounded", "-g");
        require(truncate(games[i].path, 1000000) == 0);
        play_remote(&daemon, games[i]);
        add(&daemon, games[i].path);
    }
    assert_null(row_of(&daemon, "files", games[0]));
    require(row_of(&daemon, "files", games[1]) && row_of(&daemon, "files", games[2]));
    assert_string_equal(names_of(&daemon, "1").text, ALL_LINES);

    require(truncate(games[2].path, INT64_C(50000000000)) == 0);
    run_result huge = cli(&daemon, ARGS("symbols", "add", games[2].path));
    assert_int_equal(huge.status, 2);
    assert_contains(huge.err, "--keep-symbols");
    assert_int_equal(daemon_stop(&daemon, SIGTERM), 0);
}

static const char *ask_console(const test_daemon *daemon, const char *bytes) {
    int link = connect_unix(daemon->console);
    char answer[4096] = "";
    require(write(link, bytes, strlen(bytes)) == (ssize_t)strlen(bytes) &&
            shutdown(link, SHUT_WR) == 0);
    ssize_t count = 0;
    for (size_t length = 0;
         (count = read(link, answer + length, sizeof answer - 1 - length)) > 0;) {
        length += (size_t)count;
    }
    close(link);
    return formatted("%s", answer);
}

TEST(the_console_lists_and_opens_no_path) {
    const test_daemon *daemon = *state;
    game_file game = compile_routes("console", "-g");
    assert_contains(ask_console(daemon, formatted("symbols add %s\n", game.path)), "from a shell");
    assert_null(row_of(daemon, "files", game));
    assert_contains(ask_console(daemon, "symbols list\n"), "Kept");

    const char *answer = ask_console(daemon, ":framed\n:symbols 5 ../../escaped\nhellostatus\n");
    assert_contains(answer, "not an ELF");
    assert_contains(answer, "framewatchd"); /* the line after the bytes is a command again */
    ask_console(daemon, ":framed\n:symbols 1000 unfinished\nonly a part");
    const char *leftovers =
        formatted("find '%s' -name 'draft-*' -o -name 'escaped*'", scratch_folder());
    WAIT_UNTIL(shell_output(leftovers)[0] == '\0');
}

TEST(names_go_with_the_last_session_that_uses_them) {
    game_file game = compile_routes("shared", "-g");
    const char *first = play_game(*state, game), *second = play_game(*state, game);
    require(row_of(*state, "modules", game) && unlink(game.path) == 0);
    cli_json(*state, ARGS("delete", first));
    assert_string_equal(names_of(*state, second).text, ALL_LINES);
    cli_json(*state, ARGS("delete", second));
    assert_null(row_of(*state, "modules", game));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_is_added_after_the_run_names_it_for_good),
        cmocka_unit_test(a_file_that_is_added_before_the_run_names_only_its_own_build),
        cmocka_unit_test(a_folder_gives_the_best_file_of_each_build),
        cmocka_unit_test(a_better_file_replaces_a_worse_one_and_not_the_reverse),
        cmocka_unit_test(a_file_of_many_pieces_reaches_a_console_on_tcp),
        cmocka_unit_test(a_session_file_from_before_is_named_by_what_is_added_later),
        cmocka_unit_test(part_of_a_session_is_exported_with_its_names),
        cmocka_unit_test(the_oldest_files_go_past_the_limit_and_a_larger_one_is_refused),
        cmocka_unit_test(the_console_lists_and_opens_no_path),
        cmocka_unit_test(names_go_with_the_last_session_that_uses_them),
    };
    return cmocka_run_group_tests(tests, start_shared_daemon, daemon_teardown);
}
