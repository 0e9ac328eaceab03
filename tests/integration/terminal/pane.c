#include "pane.h"

#include <string.h>

enum {
    MOST_ARGUMENTS = 32,
};

static int pane_number;

const char *pane_tmux(const char *const *arguments) {
    const char *line[MOST_ARGUMENTS] = {
        "tmux", "-u", "-f", "/dev/null", "-S", scratch_path(formatted("tmux%d", pane_number))};
    for (size_t count = 6; *arguments; count++) {
        line[count] = *arguments++;
    }
    run_result result = run_program(line, NULL);
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
    return result.out;
}

void pane_open(const test_daemon *daemon, const char *line) {
    const char *script =
        formatted("export LC_ALL=C.UTF-8 TERM=screen FRAMEWATCH_CONSOLE='%s' PATH='%s':\"$PATH\"\n"
                  "unset NO_COLOR; trap : INT; modes=$(stty -g); echo before\n"
                  "%s\n"
                  "echo status $?; [ \"$modes\" = \"$(stty -g)\" ] && echo modes kept; sleep 60\n",
                  daemon->console, program_path(""), line);
    TMUX("new-session", "-d", "-x", "80", "-y", "24", "timeout", "--foreground", "120", "sh",
         scratch_file("pane.sh", script));
}

int pane_close(void **state) {
    (void)state;
    TMUX("kill-server");
    pane_number++;
    return 0;
}

const char *pane_text(void) {
    return TMUX("capture-pane", "-p");
}

bool pane_shows(const char *text) {
    return strstr(pane_text(), text) != NULL;
}

bool pane_has_colour(void) {
    const char *text = TMUX("capture-pane", "-p", "-e");
    return strstr(text, "[31m") || strstr(text, "[32m");
}
