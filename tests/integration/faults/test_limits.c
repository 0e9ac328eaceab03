/* At each limit a batch is stored. Past it comes a refusal with the reason, and a game that runs
 * beside all this loses nothing. */
#include "known_game.h"
#include "raw_peer.h"

#include <unistd.h>

enum {
    MOST_CONSOLES = 128,
};

static test_daemon server;
static known_game bystander;
static plain_link peer;

static void begin(const char *const *flags) {
    server = daemon_prepare(flags);
    daemon_start(&server);
    bystander = game_open(server.ipc_url);
    game_sync(&bystander);
    peer = peer_open(server.tcp_url);
}

static void end(void) {
    plain_close(&peer);
    game_finish(&bystander, &server);
    stop_cleanly(&server);
}

static void expect_stored(wire_reply reply) {
    if (reply.status != WIRE_OK) {
        fail_test("not stored: %s", reply.reason);
    }
}

static void expect_refused(wire_reply reply, const char *reason) {
    assert_int_equal(reply.status, WIRE_REFUSED);
    assert_contains(reply.reason, reason);
    assert_true(has_refused(&server, reason));
    game_sync(&bystander);
}

/* A batch with one more key, which the daemon does not know, and whose value is in `extra`. */
static wire_reply ask_with_extra(buffer *extra) {
    wire_batch batch = peer_batch(1);
    wire_text plain = peer_encode(&batch);
    buffer message = {0};
    buffer_add(&message, plain.bytes, plain.length);
    unsigned char *map = (unsigned char *)message.bytes;
    map[map[0] == 0xde ? 2 : 0]++;
    buffer_add_text(&message, "\xa1x");
    buffer_add(&message, extra->bytes, extra->length);
    wire_reply reply = peer_ask_bytes(&peer, (wire_text){message.bytes, message.length});
    buffer_free(&message);
    buffer_free(extra);
    return reply;
}

static wire_reply ask_with_size(size_t bytes) {
    wire_batch batch = peer_batch(1);
    size_t length = bytes - peer_encode(&batch).length - strlen("\xa1x") - 5;
    buffer text = {0};
    buffer_printf(&text, "\xdb%c%c%c%c%*s", 0, (int)(length >> 16), (int)(length >> 8), (int)length,
                  (int)length, "");
    return ask_with_extra(&text);
}

static wire_reply ask_with_depth(size_t levels) {
    buffer arrays = {0};
    while (arrays.length < levels - 1) {
        buffer_add_text(&arrays, "\x91");
    }
    buffer_add_text(&arrays, "\x01");
    return ask_with_extra(&arrays);
}

TEST(size_and_nesting_are_limited) {
    begin(NULL);
    expect_stored(ask_with_size(WIRE_MAX_BATCH_BYTES));
    expect_refused(ask_with_size(WIRE_MAX_BATCH_BYTES + 1), "262144");
    expect_stored(ask_with_depth(WIRE_MAX_DEPTH));
    expect_refused(ask_with_depth(WIRE_MAX_DEPTH + 1), "8");
    expect_refused(ask_with_depth(100000), "8");
    end();
}

TEST(a_claim_of_gigabytes_closes_the_connection_before_they_are_sent) {
    static const char CLAIM[] = {0, 0, 0, 1, 0, 0, 0, 0};
    begin(NULL);
    require(write(peer.socket, CLAIM, sizeof CLAIM) == sizeof CLAIM);
    assert_string_equal(peer_read_to_end(&peer), "");
    end();
}

static wire_reply ask_with_app(int bytes) {
    wire_batch batch = peer_batch(1);
    batch.meta = &(wire_meta){.app = peer_text(formatted("%0*d", bytes, 0))};
    return peer_ask(&peer, &batch);
}

/* Frame `first` of a session, with `count` names that start at that number. */
static wire_reply ask_with_columns(wire_column_type type, int first, int count) {
    wire_column columns[WIRE_MAX_PHASES + 1];
    wire_batch batch = peer_batch(type);
    for (int i = 0; i < count; i++) {
        columns[i] = (wire_column){type, peer_text(formatted("name%d", first + i)), batch.frame_us};
    }
    batch.first = first;
    batch.columns = columns;
    batch.column_count = (size_t)count;
    return peer_ask(&peer, &batch);
}

static wire_reply ask_with_tags(int first, int count) {
    wire_tag tags[WIRE_MAX_TAGS + 1];
    for (int i = 0; i < count; i++) {
        tags[i] = (wire_tag){peer_text(formatted("name%d", first + i)), peer_text("value")};
    }
    wire_batch batch = peer_batch(1);
    batch.meta = &(wire_meta){.app = peer_text("peer"), .tags = tags, .tag_count = (size_t)count};
    return peer_ask(&peer, &batch);
}

TEST(names_are_limited_in_a_batch_and_in_a_session) {
    static const int MOST[] = {[WIRE_PHASE] = WIRE_MAX_PHASES,
                               [WIRE_TRACK] = WIRE_MAX_TRACKS,
                               [WIRE_COUNTER] = WIRE_MAX_COUNTERS};
    begin(NULL);
    expect_stored(ask_with_app(WIRE_MAX_NAME_BYTES));
    expect_refused(ask_with_app(WIRE_MAX_NAME_BYTES + 1), "63");
    for (wire_column_type type = WIRE_PHASE; type <= WIRE_COUNTER; type++) {
        const char *limit = formatted("%d", MOST[type]);
        expect_refused(ask_with_columns(type, 0, MOST[type] + 1), limit);
        expect_stored(ask_with_columns(type, 0, MOST[type]));
        expect_refused(ask_with_columns(type, MOST[type], 1), formatted("%s in a session", limit));
        expect_stored(ask_with_columns(type, 1, 1));
    }
    expect_refused(ask_with_tags(0, WIRE_MAX_TAGS + 1), "32");
    expect_stored(ask_with_tags(0, WIRE_MAX_TAGS));
    /* The second 32 are room for those that the console adds. */
    expect_stored(ask_with_tags(WIRE_MAX_TAGS, WIRE_MAX_TAGS));
    expect_refused(ask_with_tags(2 * WIRE_MAX_TAGS, 1), "too many tags");
    end();
}

TEST(a_session_past_the_limit_gets_in_once_another_ends) {
    begin(ARGS("--max-sessions", "2", "--lost", "1h"));
    wire_batch second = peer_batch(2), third = peer_batch(3);
    expect_stored(peer_ask(&peer, &second));
    expect_refused(peer_ask(&peer, &third), "limit of 2 running sessions");
    second.bye = true;
    expect_stored(peer_ask(&peer, &second));
    expect_stored(peer_ask(&peer, &third));
    end();
}

TEST(a_connection_past_the_limit_is_told_so_and_a_silent_one_takes_no_place) {
    begin(ARGS("--max-connections", "2"));
    plain_link silent = peer_open(server.tcp_url), late = peer_open(server.tcp_url);
    wire_batch second = peer_batch(2), third = peer_batch(3);
    expect_stored(peer_ask(&peer, &second));
    expect_refused(peer_ask(&late, &third), "limit of 2 connections");
    plain_close(&late);
    plain_close(&peer);
    WAIT_UNTIL(number_at(cli_json(&server, ARGS("status")), "connections") == 1);
    peer = peer_open(server.tcp_url);
    expect_stored(peer_ask(&peer, &third));
    plain_close(&silent);
    end();
}

TEST(a_full_tcp_console_leaves_the_socket_open) {
    const char *address = formatted("127.0.0.1:%d", free_port());
    begin(ARGS("--console", address));
    plain_link consoles[MOST_CONSOLES + 1];
    for (size_t i = 0; i <= MOST_CONSOLES; i++) {
        consoles[i] = peer_connect(formatted("tcp://%s", address));
    }
    assert_contains(peer_read_to_end(&consoles[MOST_CONSOLES]), "limit of 128 connections");
    assert_true(has_refused(&server, "limit of 128 connections"));
    for (size_t i = 0; i < MOST_CONSOLES; i++) {
        plain_close(&consoles[i]);
    }
    end();
}

TEST(a_console_line_is_refused_before_its_end_arrives) {
    begin(NULL);
    plain_link console = peer_connect(formatted("ipc://%s", server.console));
    const char *endless = formatted("%9000s", "");
    char answer[128] = "";
    require(write(console.socket, endless, strlen(endless)) > 0);
    require(read(console.socket, answer, sizeof answer - 1) > 0);
    assert_contains(answer, "longer than 8192 bytes");
    plain_close(&console);
    end();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(size_and_nesting_are_limited),
        cmocka_unit_test(a_claim_of_gigabytes_closes_the_connection_before_they_are_sent),
        cmocka_unit_test(names_are_limited_in_a_batch_and_in_a_session),
        cmocka_unit_test(a_session_past_the_limit_gets_in_once_another_ends),
        cmocka_unit_test(a_connection_past_the_limit_is_told_so_and_a_silent_one_takes_no_place),
        cmocka_unit_test(a_full_tcp_console_leaves_the_socket_open),
        cmocka_unit_test(a_console_line_is_refused_before_its_end_arrives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
