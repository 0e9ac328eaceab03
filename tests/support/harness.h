/* Real processes for integration tests: a private daemon, the CLI and any other program.
 * Everything here fails the running cmocka test instead of returning an error. */
#ifndef FRAMEWATCH_HARNESS_H
#define FRAMEWATCH_HARNESS_H

#include "check.h"

#include <jansson.h>
#include <sys/types.h>
#include <time.h>

/* A null-terminated list of strings. */
#define ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A scratch folder that is removed when the test program ends. It is also the program's
 * XDG_RUNTIME_DIR and XDG_STATE_HOME, so no test meets the user's own daemon. */
const char *scratch_folder(void);
/* A formatted string, or a path in the scratch folder. Both last until the program ends. */
const char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *scratch_path(const char *name);
/* Writes a scratch file and returns its path. */
const char *scratch_file(const char *name, const char *contents);
/* A file's contents, which last until the program ends. */
const char *file_text(const char *path);
/* Paths in <build>/bin and in the source tree. */
const char *program_path(const char *name);
const char *source_path(const char *name);

/* Starts a program, found on PATH, with its output in `log_path`. It dies with the test. */
pid_t process_start(const char *const *argv, const char *log_path);
/* Its exit status, or 128 plus the signal that ended it. */
int process_wait(pid_t process);

/* The strings last until the program ends. */
typedef struct {
    int status;
    const char *out;
    const char *err;
} run_result;

/* Runs a program to its end. `input` is its standard input, or null for none. */
run_result run_program(const char *const *argv, const char *input);

typedef struct {
    pid_t process;
    const char *data;    /* its data folder */
    const char *console; /* a Unix socket */
    const char *ipc_url;
    const char *tcp_url; /* a free port on loopback, kept across restarts */
    const char *log;     /* the file that holds its output */
    const char *const *extra_flags;
} test_daemon;

/* A free TCP port on loopback. */
int free_port(void);
/* A socket that is connected to this port on loopback, or to this Unix socket. -1 if it is refused.
 */
int connect_loopback(int port);
int connect_unix(const char *path);
/* Chooses the addresses and starts nothing. `extra_flags` may be null, and is copied. */
test_daemon daemon_prepare(const char *const *extra_flags);
/* Starts, or starts again, and waits until the console answers. */
void daemon_start(test_daemon *daemon);
/* Sends the signal, waits, and returns the exit status. */
int daemon_stop(test_daemon *daemon, int signal_number);
/* The teardown of a group of tests whose setup left a running daemon in `*state`. */
int daemon_teardown(void **state);

/* Runs `framewatch`, against `daemon` unless that is null. */
run_result cli(const test_daemon *daemon, const char *const *arguments);
/* The same with --json. It must succeed. The result lasts until the program ends. */
json_t *cli_json(const test_daemon *daemon, const char *const *arguments);

/* The daemon's session, as `sessions` lists it. It must have exactly one. */
json_t *only_session(const test_daemon *daemon);

/* The text must be JSON. The result lasts until the program ends. */
json_t *parsed_json(const char *text);

/* A member that must exist and have this type. */
double number_at(const json_t *object, const char *key);
const char *text_at(const json_t *object, const char *key);
json_t *array_at(const json_t *object, const char *key);

double read_clock_us(clockid_t clock);

/* Polls until `condition` holds, and fails the test after a generous time. */
#define WAIT_UNTIL(condition)                                                                      \
    for (int waited = 0; !(condition); waited++) {                                                 \
        wait_a_moment(waited, #condition);                                                         \
    }
void wait_a_moment(int moments_so_far, const char *condition);

#endif
