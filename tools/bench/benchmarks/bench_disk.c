/* Each trace is a session on a connection and a thread of its own. */
#include "bench.h"

#include "alloc.h"
#include "capture.h"
#include "import_batches.h"
#include "plain_link.h"

#include <glob.h>
#include <pthread.h>

enum {
    BATCH_FRAMES = 15,
    MOST_TRACES = 64,
    MOST_COLUMNS = 32,
};

typedef struct {
    const char *path;
    source *trace;
    pthread_t thread;
    plain_link link;
    uint8_t key[WIRE_KEY_BYTES];
    int64_t id;
} player;

static bool exchange(player *self, wire_batch *batch, fault *error) {
    char bytes[16384];
    size_t length = 0;
    wire_reply reply = {.status = WIRE_RETRY};
    memcpy(batch->session, self->key, sizeof self->key);
    batch->meta = self->id ? NULL : batch->meta;
    batch->urgent = false;
    require(wire_encode_batch(batch, bytes, sizeof bytes, &length));
    while (reply.status == WIRE_RETRY) {
        if (!plain_send(&self->link, bytes, length, error) ||
            !plain_receive(&self->link, &reply, error)) {
            return false;
        }
    }
    self->id = reply.id;
    return reply.status == WIRE_OK || fail(error, FAULT_DENIED, "%s", reply.reason);
}

static bool send_in_pieces(void *context, const wire_batch *whole, fault *error) {
    require(whole->column_count <= MOST_COLUMNS && whole->marker_count + whole->section_count == 0);
    wire_batch piece = *whole;
    wire_column columns[MOST_COLUMNS];
    piece.columns = columns;
    size_t row = 0;
    do {
        size_t left = whole->frame_count - row;
        piece.frame_count = left < BATCH_FRAMES ? left : BATCH_FRAMES;
        piece.first = whole->first + (int64_t)row;
        piece.frame_us = left > 0 ? whole->frame_us + row : NULL;
        for (size_t i = 0; i < whole->column_count; i++) {
            columns[i] = whole->columns[i];
            columns[i].values += row;
        }
        if (!exchange(context, &piece, error)) {
            return false;
        }
        for (size_t i = 0; i < piece.frame_count; i++) {
            piece.time_us += (int64_t)whole->frame_us[row++];
        }
    } while (row < whole->frame_count);
    return true;
}

static void *play(void *context) {
    player *self = context;
    fault error;
    if (!import_batches(self->trace, send_in_pieces, self, &error)) {
        fail_test("%s: %s", self->path, error.message);
    }
    return NULL;
}

static void start(player *self, const char *path, const char *url, uint64_t *seed) {
    fault error;
    *self = (player){.path = path, .trace = capture_open(path, NULL, &error)};
    if (!self->trace || !plain_open(&self->link, url, &error)) {
        fail_test("%s", error.message);
    }
    source_info_set_tag(&self->trace->info, "app", strrchr(path, '/') + 1);
    for (size_t i = 0; i < sizeof self->key; i++) {
        self->key[i] = (uint8_t)random_next(seed);
    }
    require(pthread_create(&self->thread, NULL, play, self) == 0);
}

static const char *as_csv(const test_daemon *daemon, const char *name) {
    const char *path = scratch_path("exported.csv");
    require(cli(daemon, ARGS("export", name, "--format", "csv", "-o", path)).status == 0);
    const char *text = file_text(path);
    remove(path);
    return text;
}

void bench_disk(void) {
    static player players[MOST_TRACES];
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    glob_t paths;
    require(glob(source_path("tests/data/traces/*.csv"), 0, NULL, &paths) == 0);
    size_t count = 0;
    uint64_t seed = 1;
    for (size_t i = 0; i < paths.gl_pathc && count < MOST_TRACES; i++) {
        if (!strstr(paths.gl_pathv[i], ".truth.")) {
            start(&players[count++], paths.gl_pathv[i], daemon.tcp_url, &seed);
        }
    }
    double frame_count = 0;
    for (size_t i = 0; i < count; i++) {
        pthread_join(players[i].thread, NULL);
        plain_close(&players[i].link);
        frame_count += (double)players[i].trace->info.frame_count;
        source_close(players[i].trace);
    }
    require(daemon_stop(&daemon, SIGTERM) == 0);
    double bytes = folder_bytes(daemon.data);

    daemon_start(&daemon);
    for (size_t i = 0; i < count; i++) {
        const char *stored = as_csv(&daemon, formatted("%lld", (long long)players[i].id));
        require(strcmp(stored, as_csv(NULL, players[i].path)) == 0);
    }
    daemon_stop(&daemon, SIGTERM);
    globfree(&paths);
    printf("%zu traces, %.0f frames, each stored as sent: %.0f bytes\n", count, frame_count, bytes);
    target_at_most("disk, the whole database, bytes a frame", bytes / frame_count, 11);
}
