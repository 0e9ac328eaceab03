/* The console from nc, from a pipe and from a terminal. */
#include "host_tools.h"

#include "buffer.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

static const char PROMPT[] = "framewatch> ";

static test_daemon served;
static const char *two_frames;

static int start(void **state) {
    *state = &served;
    served = daemon_prepare(NULL);
    daemon_start(&served);
    two_frames = scratch_file("two frames.csv", "frame_ms\n1\n4\n");
    cli_json(&served, ARGS("import", two_frames, "--app", "block-rush"));
    return 0;
}

TEST(nc_gets_what_the_cli_prints) {
    skip_without("nc");
    run_result result =
        run_program(ARGS("nc", "-NU", served.console), "stats last\nstats 1 --json\n");
    assert_string_equal(result.out, formatted("%s%s", cli(&served, ARGS("stats", "last")).out,
                                              cli(&served, ARGS("stats", "1", "--json")).out));
    assert_contains(result.out, "\"fps\":400,");
}

TEST(words_reach_the_daemon_as_they_were_typed) {
    const char *text = "it's \"a\" $b \\ #c";
    cli_json(&served, ARGS("tag", "1", formatted("note=%s", text)));
    assert_near(number_at(cli_json(&served, ARGS("stats", formatted("note=%s", text))), "frames"),
                2, 0);
    assert_contains(cli(&served, ARGS("tag", "1", "a=b\ndelete 1")).err, "line break");
}

TEST(the_daemons_failures_keep_their_stream_and_status) {
    run_result text = cli(&served, ARGS("stats", "99"));
    assert_int_equal(text.status, 2);
    assert_string_equal(text.out, "");
    assert_string_equal(cli(&served, ARGS("export", "99")).err, text.err);
    assert_contains(cli(&served, ARGS("stats", "99", "--json")).out, "\"code\":\"not_found\"");
    assert_contains(cli(&served, ARGS("export", "99", "--json")).out, "\"code\":\"not_found\"");
}

TEST(piped_commands_run_in_order_and_the_first_failure_is_the_status) {
    const char *const *console = ARGS("env", formatted("FRAMEWATCH_CONSOLE=%s", served.console),
                                      program_path("framewatch"), "console");
    run_result result = run_program(
        console,
        formatted("export last\r\n\nstats -\nstats 'open\nconsole\nexport '%s'\nquit\nhelp\n",
                  two_frames));
    const char *exported = cli(NULL, ARGS("export", two_frames)).out;
    assert_string_equal(result.out, formatted("%s%s", exported, exported));
    assert_contains(result.err, "standard input holds the console's commands");
    assert_contains(result.err, "the console already");
    assert_int_equal(result.status, 2);
    assert_int_equal(run_program(console, "sessions").status, 0);
}

typedef struct {
    pid_t process;
    int master;
    buffer unmatched;
} terminal;

static bool shows(terminal *self, const char *text) {
    char bytes[4096];
    for (ssize_t count; (count = read(self->master, bytes, sizeof bytes)) > 0;) {
        buffer_add(&self->unmatched, bytes, (size_t)count);
    }
    const char *found = strstr(buffer_text(&self->unmatched), text);
    if (found) {
        buffer_consume(&self->unmatched, (size_t)(found - self->unmatched.bytes) + strlen(text));
    }
    return found != NULL;
}

static bool is_editing(const terminal *self) {
    struct termios modes;
    return tcgetattr(self->master, &modes) == 0 && !(modes.c_lflag & ICANON);
}

static void press(terminal *self, const char *keys, const char *expected) {
    require(write(self->master, keys, strlen(keys)) == (ssize_t)strlen(keys));
    WAIT_UNTIL(shows(self, expected));
}

/* libedit notices Ctrl-C only while it waits for a key. */
static void interrupt(terminal *self) {
    WAIT_UNTIL(strstr(file_text(formatted("/proc/%d/stat", (int)self->process)), ") S "));
    press(self, "\x03", "\n");
}

static void at_prompt(terminal *self, const char *keys, const char *expected) {
    WAIT_UNTIL(shows(self, PROMPT));
    WAIT_UNTIL(is_editing(self));
    press(self, keys, expected);
}

static terminal open_terminal(void) {
    terminal self = {.master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)};
    require(self.master >= 0 && grantpt(self.master) == 0 && unlockpt(self.master) == 0);
    ioctl(self.master, TIOCSWINSZ, &(struct winsize){.ws_row = 50, .ws_col = 200});
    const char *program = program_path("framewatch");
    self.process = fork();
    if (self.process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setsid();
        int slave = open(ptsname(self.master), O_RDWR);
        for (int standard = 0; standard < 3; standard++) {
            dup2(slave, standard);
        }
        setenv("TERM", "vt100", 1);
        setenv("HOME", scratch_folder(), 1);
        execl(program, program, "--console", served.console, "console", (char *)NULL);
        _exit(127);
    }
    return self;
}

static void close_terminal(terminal *self, const char *keys) {
    at_prompt(self, keys, "\n");
    assert_int_equal(process_wait(self->process), 0);
    close(self->master);
    buffer_free(&self->unmatched);
}

TEST(tab_completes_commands_flags_sessions_and_files) {
    scratch_file("seven.csv", "frame_ms\n7\n");
    terminal screen = open_terminal();
    at_prompt(&screen, "pha\tblo\t--js\t\n", "\"app\":\"block-rush\"");
    at_prompt(&screen, formatted("expo\t%s/sev\t\n", scratch_folder()), "0,0.000000,7.000");
    close_terminal(&screen, "quit\n");
}

TEST(history_is_kept_for_the_next_console) {
    terminal screen = open_terminal();
    at_prompt(&screen, "export 1 --frames 1:2\n", "1,0.001000,4.000");
    close_terminal(&screen, "\x04");
    screen = open_terminal();
    at_prompt(&screen, "\x1b[A\n", "1,0.001000,4.000");
    close_terminal(&screen, "\x04");
}

TEST(the_prompt_outlasts_ctrl_c_and_a_daemons_restart) {
    const char *endless = scratch_path("endless.csv");
    require(mkfifo(endless, 0600) == 0);
    terminal screen = open_terminal();
    at_prompt(&screen, "never mind", "never mind");
    interrupt(&screen);
    at_prompt(&screen, formatted("stats %s\n", endless), "\n");
    int writer = open(endless, O_WRONLY | O_CLOEXEC);
    interrupt(&screen);
    at_prompt(&screen, "sessions\n", "block-rush");
    close(writer);
    assert_int_equal(daemon_stop(&served, SIGTERM), 0);
    at_prompt(&screen, "sessions\n", "no daemon answers");
    daemon_start(&served);
    at_prompt(&screen, "sessions\n", "block-rush");
    close_terminal(&screen, "quit\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nc_gets_what_the_cli_prints),
        cmocka_unit_test(words_reach_the_daemon_as_they_were_typed),
        cmocka_unit_test(the_daemons_failures_keep_their_stream_and_status),
        cmocka_unit_test(piped_commands_run_in_order_and_the_first_failure_is_the_status),
        cmocka_unit_test(tab_completes_commands_flags_sessions_and_files),
        cmocka_unit_test(history_is_kept_for_the_next_console),
        cmocka_unit_test(the_prompt_outlasts_ctrl_c_and_a_daemons_restart),
    };
    return cmocka_run_group_tests(tests, start, daemon_teardown);
}
