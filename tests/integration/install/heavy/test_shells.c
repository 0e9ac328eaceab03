/* Tab in real shells, which find the installed completions in their usual ways. */
#include "named_game.h"
#include "outside.h"
#include "pane.h"

#include <signal.h>
#include <unistd.h>

#define AWKWARD_APP "odd $(echo a) `echo b` $HOME;'\"*!x:\\{c,d}"

static test_daemon served;

/* Presses Tab at the end of `typed`, then has the shell write out the words that the line has. */
static void expect_completion(const char *typed, const char *words) {
    static int serial;
    const char *result = formatted("words%d", ++serial);
    TMUX("send-keys", "-l",
         formatted("%s\t\001printf '<%%s>' \005 > part; mv part %s\r", typed, result));
    for (int waited = 0; access(scratch_path(result), F_OK) != 0; waited++) {
        wait_a_moment(waited, waited % 1000 ? typed : pane_text());
    }
    assert_string_equal(file_text(scratch_path(result)), words);
}

static void try_shell(const char *command) {
    pane_open(&served, formatted("cd '%s'; export HOME=$PWD XDG_CONFIG_HOME=$PWD/config "
                                 "XDG_DATA_HOME=$PWD/data XDG_DATA_DIRS=$PWD/prefix/share; %s",
                                 scratch_folder(), command));
    WAIT_UNTIL(pane_shows("ready>"));
    expect_completion("framewatch diag", "<framewatch><diagnose>");
    expect_completion("framewatch stats --skip-s", "<framewatch><stats><--skip-stalls>");
    expect_completion("framewatch stats od", "<framewatch><stats><" AWKWARD_APP ">");
    expect_completion("framewatch stats 'two w", "<framewatch><stats><two words>");
    expect_completion("framewatch delete app:-", "<framewatch><delete><app:--force>");
    expect_completion("framewatch stats my", "<framewatch><stats><my run.csv>");
    expect_completion("framewatch export --format=tr", "<framewatch><export><--format=trace>");
    expect_completion("framewatch export --output=my", "<framewatch><export><--output=my run.csv>");
    expect_completion("framewatch run -- framewatch-dem", "<framewatch><run><--><framewatch-demo>");
    expect_completion("framewatchd --keep-a", "<framewatchd><--keep-age>");
    expect_completion("framewatchd --data m", "<framewatchd><--data><maps/>");
    expect_completion("framewatch-demo hea", "<framewatch-demo><healthy>");
}

TEST(bash_completes) {
    scratch_file("bashrc", ". /usr/share/bash-completion/bash_completion; PS1='ready> '\n");
    try_shell("bash --rcfile bashrc");
}

TEST(zsh_completes) {
    scratch_file(".zshrc", "fpath=($PWD/prefix/share/zsh/site-functions $fpath); bindkey -e\n"
                           "autoload -U compinit; compinit -u; PS1='ready> '\n"
                           "setopt no_auto_remove_slash\n");
    try_shell("ZDOTDIR=$PWD zsh -d");
}

TEST(fish_completes) {
    /* With that folder there, fish does not start to read every man page in the background. */
    outside_shell("mkdir -p data/fish/generated_completions");
    try_shell("fish --init-command \"function fish_prompt; echo -n 'ready> '; end\"");
}

int main(void) {
    skip_all_without(
        ARGS("tmux", "bash", "zsh", "fish", "/usr/share/bash-completion/bash_completion"));
    served = outside_daemon(outside_prefix());
    named_game_play(&served, AWKWARD_APP);
    named_game_play(&served, "two words");
    named_game_play(&served, "--force");
    outside_shell("touch 'my run.csv'; mkdir maps");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(bash_completes, pane_close),
        cmocka_unit_test_teardown(zsh_completes, pane_close),
        cmocka_unit_test_teardown(fish_completes, pane_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) | daemon_stop(&served, SIGTERM);
}
