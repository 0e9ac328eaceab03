/* The calls made in a frame make no allocation, lock or system call. */
#include "fake_daemon.h"

static int sealed_frames(const char *url, const char *cheat) {
    if (SANITIZED) {
        skip(); /* a sanitizer brings its own allocator and system calls */
    }
    int status = run_program(ARGS(SEALED_FRAMES, url, cheat), NULL).status;
    if (status == 77) {
        skip(); /* no seccomp here */
    }
    return status;
}

static const char *nobody(void) {
    return formatted("ipc://%s", scratch_path("nobody"));
}

TEST(frames_are_clean_with_a_daemon_and_without) {
    assert_int_equal(sealed_frames(nobody(), NULL), 0);
    fake_daemon *daemon = fake_new();
    fake_start(daemon);
    assert_int_equal(sealed_frames(fake_url(daemon), NULL), 0);
    setenv("FRAMEWATCH_CLOCK", "system", 1);
    assert_int_equal(sealed_frames(fake_url(daemon), NULL), 0);
    unsetenv("FRAMEWATCH_CLOCK");
    fake_free(daemon);
}

TEST(each_kind_of_offence_would_be_caught) {
    assert_int_equal(sealed_frames(nobody(), "call"), 1);
    assert_int_equal(sealed_frames(nobody(), "lock"), 1);
    assert_int_equal(sealed_frames(nobody(), "allocate"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_clean_with_a_daemon_and_without),
        cmocka_unit_test(each_kind_of_offence_would_be_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
