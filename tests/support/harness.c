#include "harness.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOMENT_MS = 10,
    PATIENCE_MOMENTS = 9000, /* long enough for a sanitizer build on a busy machine */
    MOST_ARGUMENTS = 64,
};

/* What the harness has handed out stays reachable, so that tests need free none of it. */
static void **kept;
static size_t kept_count;

static char scratch[64];
static pid_t scratch_owner;

static void *keep(void *memory) {
    void **grown = realloc(kept, (kept_count + 1) * sizeof *kept);
    require(memory && grown);
    kept = grown;
    kept[kept_count++] = memory;
    return memory;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void remove_scratch(void) {
    if (getpid() == scratch_owner) {
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    }
}

const char *scratch_folder(void) {
    if (!scratch[0]) {
        snprintf(scratch, sizeof scratch, "/tmp/framewatch-test-XXXXXX");
        require(mkdtemp(scratch));
        scratch_owner = getpid();
        atexit(remove_scratch);
        setenv("XDG_RUNTIME_DIR", scratch, 1);
        setenv("XDG_STATE_HOME", scratch, 1);
        unsetenv("FRAMEWATCH_CONSOLE");
        unsetenv("FRAMEWATCH_CONSOLE_TOKEN");
    }
    return scratch;
}

const char *formatted(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    require(length >= 0);
    return keep(text);
}

const char *scratch_path(const char *name) {
    return formatted("%s/%s", scratch_folder(), name);
}

const char *scratch_file(const char *name, const char *contents) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    require(file);
    fputs(contents, file);
    require(fclose(file) == 0);
    return path;
}

const char *file_text(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail_test("cannot read %s: %s", path, strerror(errno));
    }
    char *text = NULL, chunk[65536];
    size_t length = 0;
    FILE *copy = open_memstream(&text, &length);
    require(copy);
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        fwrite(chunk, 1, got, copy);
    }
    fclose(copy);
    fclose(file);
    return keep(text);
}

const char *program_path(const char *name) {
    return formatted("%s/%s", PROGRAM_FOLDER, name);
}

const char *source_path(const char *name) {
    return formatted("%s/%s", SOURCE_FOLDER, name);
}

static void redirect(int descriptor, const char *path, int mode) {
    int file = open(path, mode | O_CLOEXEC, 0600);
    if (file < 0 || dup2(file, descriptor) < 0) {
        _exit(126);
    }
}

static pid_t spawn(const char *const *argv, const char *in, const char *out, const char *err) {
    scratch_folder();
    pid_t child = fork();
    require(child >= 0);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        redirect(STDIN_FILENO, in, O_RDONLY);
        redirect(STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_APPEND);
        redirect(STDERR_FILENO, err, O_WRONLY | O_CREAT | O_APPEND);
        execvp(argv[0], (char *const *)argv);
        _exit(127);
    }
    return child;
}

pid_t process_start(const char *const *argv, const char *log_path) {
    return spawn(argv, "/dev/null", log_path, log_path);
}

int process_wait(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0) {
        require(errno == EINTR);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

run_result run_program(const char *const *argv, const char *input) {
    const char *in = input ? scratch_file("run.in", input) : "/dev/null";
    const char *out = scratch_file("run.out", "");
    const char *err = scratch_file("run.err", "");
    int status = process_wait(spawn(argv, in, out, err));
    return (run_result){status, file_text(out), file_text(err)};
}

static struct sockaddr_in loopback_address(int port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int connect_to(const struct sockaddr *address, socklen_t length) {
    int link = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(link >= 0);
    if (connect(link, address, length) != 0) {
        close(link);
        return -1;
    }
    return link;
}

int connect_loopback(int port) {
    struct sockaddr_in address = loopback_address(port);
    return connect_to((struct sockaddr *)&address, sizeof address);
}

int connect_unix(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    return connect_to((struct sockaddr *)&address, sizeof address);
}

int free_port(void) {
    /* Below the range that the kernel gives to outgoing connections, so that none of those takes
     * the port while a daemon restarts. */
    static uint64_t seed;
    seed = seed ? seed : (uint64_t)getpid();
    for (int attempt = 0; attempt < 1000; attempt++) {
        int port = 10000 + (int)random_below(&seed, 22000);
        struct sockaddr_in address = loopback_address(port);
        int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        bool is_free = bind(probe, (struct sockaddr *)&address, sizeof address) == 0;
        close(probe);
        if (is_free) {
            return port;
        }
    }
    fail_test("no free port on loopback");
}

static size_t add_arguments(const char **argv, size_t count, const char *const *more) {
    for (; more && *more; more++) {
        require(count < MOST_ARGUMENTS - 1);
        argv[count++] = *more;
    }
    return count;
}

test_daemon daemon_prepare(const char *const *extra_flags) {
    static int serial;
    const char *base = scratch_path(formatted("daemon%d", ++serial));
    const char **flags = keep(calloc(MOST_ARGUMENTS, sizeof *flags));
    add_arguments(flags, 0, extra_flags);
    return (test_daemon){.data = formatted("%s.data", base),
                         .console = formatted("%s.console", base),
                         .ipc_url = formatted("ipc://%s.ipc", base),
                         .tcp_url = formatted("tcp://127.0.0.1:%d", free_port()),
                         .log = formatted("%s.log", base),
                         .extra_flags = flags};
}

static bool console_answers(const test_daemon *daemon) {
    if (waitpid(daemon->process, NULL, WNOHANG) != 0) {
        fail_test("the daemon did not start:\n%s", file_text(daemon->log));
    }
    int link = connect_unix(daemon->console);
    if (link < 0) {
        return false;
    }
    char answer;
    bool answers = send(link, ":framed\n", 8, MSG_NOSIGNAL) == 8 && read(link, &answer, 1) == 1;
    close(link);
    return answers;
}

void daemon_start(test_daemon *daemon) {
    const char *argv[MOST_ARGUMENTS] = {program_path("framewatchd")};
    size_t count =
        add_arguments(argv, 1,
                      ARGS("--data", daemon->data, "--console", daemon->console, "--listen",
                           daemon->ipc_url, "--listen", daemon->tcp_url, "--http", "off"));
    add_arguments(argv, count, daemon->extra_flags);
    daemon->process = process_start(argv, daemon->log);
    WAIT_UNTIL(console_answers(daemon));
}

int daemon_stop(test_daemon *daemon, int signal_number) {
    require(daemon->process > 0 && kill(daemon->process, signal_number) == 0);
    int status = process_wait(daemon->process);
    daemon->process = 0;
    return status;
}

int daemon_teardown(void **state) {
    return daemon_stop(*state, SIGTERM);
}

run_result cli(const test_daemon *daemon, const char *const *arguments) {
    const char *argv[MOST_ARGUMENTS] = {program_path("framewatch")};
    size_t count = add_arguments(argv, 1, daemon ? ARGS("--console", daemon->console) : NULL);
    add_arguments(argv, count, arguments);
    return run_program(argv, NULL);
}

json_t *cli_json(const test_daemon *daemon, const char *const *arguments) {
    const char *argv[MOST_ARGUMENTS] = {0};
    add_arguments(argv, add_arguments(argv, 0, arguments), ARGS("--json"));
    run_result result = cli(daemon, argv);
    if (result.status != 0) {
        fail_test("%s exited %d with:\n%s%s", arguments[0], result.status, result.out, result.err);
    }
    return parsed_json(result.out);
}

json_t *only_session(const test_daemon *daemon) {
    json_t *sessions = array_at(cli_json(daemon, ARGS("sessions")), "sessions");
    assert_int_equal(json_array_size(sessions), 1);
    return json_array_get(sessions, 0);
}

json_t *parsed_json(const char *text) {
    json_error_t error;
    json_t *parsed = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (!parsed) {
        fail_test("%s, in:\n%.2000s", error.text, text);
    }
    return keep(parsed);
}

static json_t *member(const json_t *object, const char *key, bool fits, const char *wanted) {
    if (!fits) {
        fail_test("'%s' is not %s in %.2000s", key, wanted, json_dumps(object, JSON_ENCODE_ANY));
    }
    return json_object_get(object, key);
}

double number_at(const json_t *object, const char *key) {
    const json_t *found = json_object_get(object, key);
    return json_number_value(member(object, key, json_is_number(found), "a number"));
}

const char *text_at(const json_t *object, const char *key) {
    const json_t *found = json_object_get(object, key);
    return json_string_value(member(object, key, json_is_string(found), "text"));
}

json_t *array_at(const json_t *object, const char *key) {
    const json_t *found = json_object_get(object, key);
    return member(object, key, json_is_array(found), "an array");
}

double read_clock_us(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

void wait_a_moment(int moments_so_far, const char *condition) {
    if (moments_so_far >= PATIENCE_MOMENTS) {
        fail_test("gave up waiting for %s", condition);
    }
    nanosleep(&(struct timespec){.tv_nsec = MOMENT_MS * 1000000L}, NULL);
}
