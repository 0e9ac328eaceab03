#include "load.h"

#include "audit.h"
#include "os_resources.h"

#include <pthread.h>

typedef struct {
    const test_daemon *receiver;
    load_observer observe;
    void *context;
    pthread_t thread;
    bool is_observing;
    double start_cpu_ns;
} observation;

test_daemon bare_receiver_start(void) {
    os_raise_descriptor_limit();
    test_daemon bare = {.tcp_url = formatted("tcp://127.0.0.1:%d", free_port()),
                        .log = scratch_file("bare.log", "")};
    bare.process =
        process_start(ARGS(program_path("framewatch-bare-receiver"), bare.tcp_url), bare.log);
    WAIT_UNTIL(file_text(bare.log)[0]);
    assert_contains(file_text(bare.log), "listening");
    return bare;
}

static void *run_observer(void *context) {
    observation *self = context;
    self->observe(self->receiver, self->context);
    return NULL;
}

static void on_start(void *context) {
    observation *self = context;
    self->start_cpu_ns = process_cpu_ns(self->receiver->process);
    self->is_observing = self->observe != NULL;
    require(!self->is_observing || pthread_create(&self->thread, NULL, run_observer, self) == 0);
}

load_result load_try(const test_daemon *receiver, swarm_plan plan, load_observer observe,
                     void *context) {
    observation watching = {.receiver = receiver, .observe = observe, .context = context};
    plan.url = receiver->tcp_url;
    plan.on_start = on_start;
    plan.context = &watching;
    swarm_result sent;
    load_result result = {0};
    result.is_whole = swarm_run(&plan, &sent, &result.error);
    result.cpu_ns = process_cpu_ns(receiver->process) - watching.start_cpu_ns;
    if (watching.is_observing) {
        pthread_join(watching.thread, NULL);
    }
    if (result.is_whole && receiver->console) {
        console_client console = {.address = receiver->console};
        result.is_whole = audit_swarm(&console, &plan, &sent, &result.error);
    }
    result.frames = (double)sent.frames;
    result.reply_p99_ms = distribution_percentile(&sent.reply_us, 99) / 1e3;
    result.interval_s = (double)sent.longest_interval_ms / 1e3;
    result.worst_backlog_s = (double)sent.worst_backlog_frames / (double)plan.fps;
    swarm_result_free(&sent);
    return result;
}

load_result load_run(const test_daemon *receiver, swarm_plan plan, load_observer observe,
                     void *context) {
    load_result result = load_try(receiver, plan, observe, context);
    if (!result.is_whole) {
        fail_test("%s", result.error.message);
    }
    return result;
}

double console_ms(const test_daemon *daemon, const char *const *words) {
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    console_client console = {.address = daemon->console};
    buffer answer = {0};
    fault error;
    double start_ns = clock_ns(CLOCK_MONOTONIC);
    if (!console_fetch(&console, words, count, &answer, &error)) {
        fail_test("%s: %s", words[0], error.message);
    }
    double took_ms = (clock_ns(CLOCK_MONOTONIC) - start_ns) / 1e6;
    buffer_free(&answer);
    return took_ms;
}
