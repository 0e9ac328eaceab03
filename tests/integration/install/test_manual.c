/* The installed man pages name everything that the programs and the library have. */
#include "command.h"
#include "outside.h"

/* Without roff's escapes for a hyphen and for fonts. */
static const char *page(const char *name) {
    return outside_shell(formatted("sed 's/\\\\-/-/g; s/\\\\f[BIR]//g' '%s/share/man/man%c/%s'",
                                   outside_prefix(), name[strlen(name) - 1], name));
}

/* The script prints what must each start a line of the page. */
static void expect_entries(const char *name, const char *script, size_t least) {
    const char *text = page(name);
    size_t count = 0;
    for (const char *at = outside_shell(script); *at; at += strcspn(at, "\n") + 1, count++) {
        assert_contains(text, formatted("\n%.*s", (int)strcspn(at, "\n"), at));
    }
    assert_true(count >= least);
}

TEST(every_command_is_there_with_each_of_its_flags) {
    const char *text = page("framewatch.1");
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        const char *start = strstr(text, formatted("\n.SS \"%s ", COMMANDS[i]->name));
        require(start);
        const char *part = formatted("%.*s", (int)(strstr(start + 1, "\n.S") - start), start);
        const flag *each;
        for (size_t j = 0; (each = command_flag(COMMANDS[i], j)); j++) {
            assert_contains(part, formatted("--%s", each->name));
            assert_contains(text,
                            formatted("--%s%s%s\n\\&", each->name, each->value_name ? " " : "",
                                      each->value_name ? each->value_name : ""));
        }
    }
}

TEST(every_flag_of_the_daemon_is_there_with_its_default) {
    expect_entries("framewatchd.1", "\"$BUILD/bin/framewatchd\" --help | grep '^--'", 25);
    assert_contains(page("framewatchd.1"), "default 30d");
}

TEST(every_scene_and_flag_of_the_demo_is_there) {
    expect_entries("framewatch-demo.1",
                   "\"$BUILD/bin/framewatch-demo\" --help | awk '/^  / { print $1 }'", 19);
}

TEST(every_exported_function_is_there) {
    const char *text = page("framewatch.3");
    const char *names = outside_shell("nm -D --defined-only prefix/" LIBRARY_FOLDER
                                      "/libframewatch.so | awk '/ fw_/ { print $3 }'");
    assert_contains(names, "fw_frame\n");
    for (const char *at = names; *at; at += strcspn(at, "\n") + 1) {
        assert_contains(text, formatted("%.*s(", (int)strcspn(at, "\n"), at));
    }
    assert_contains(text, "fw_client *fw_open(const fw_options *options)");
    assert_contains(text, "uint32_t close_timeout_ms");
    assert_contains(strstr(text, "uint32_t close_timeout_ms"), "2,000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_is_there_with_each_of_its_flags),
        cmocka_unit_test(every_flag_of_the_daemon_is_there_with_its_default),
        cmocka_unit_test(every_scene_and_flag_of_the_demo_is_there),
        cmocka_unit_test(every_exported_function_is_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
