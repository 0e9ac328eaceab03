#include "fake_daemon.h"

#include "wire_keys.h"

#include <endian.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    MOST_COLUMNS = 200,
    MOST_FRAMES = 50000,
    MOST_SECTIONS = 4096,
    HEADER_BYTES = 9,
    REQUEST_ID_BYTES = 4,
    SLOW_REPLY_US = 400000,
};

#define APPEND(array, ...)                                                                         \
    snprintf((array) + strlen(array), sizeof(array) - strlen(array), __VA_ARGS__)
#define SPREAD(text) (int)(text).length, (text).length ? (text).bytes : ""

struct fake_daemon {
    const char *path;
    int listener;
    pthread_t thread;
    uint64_t seed;
    unsigned char request[REQUEST_ID_BYTES + WIRE_MAX_BATCH_BYTES];

    pthread_mutex_t lock;
    int connection;
    bool stopping;
    fake_mood mood;
    int64_t interval_ms;
    bool knows_session;
    fake_observer *observer;
    fake_record heard;
    struct {
        char name[WIRE_MAX_NAME_BYTES + 1];
        double *values;
    } columns[MOST_COLUMNS];
    struct {
        int64_t frame;
        char name[WIRE_MAX_NAME_BYTES + 2];
    } sections[MOST_SECTIONS];
    size_t section_count;
};

static double *column_named(fake_daemon *fake, const char *name) {
    size_t i = 0;
    while (fake->columns[i].values && strcmp(fake->columns[i].name, name) != 0) {
        i++;
    }
    if (!fake->columns[i].values) {
        APPEND(fake->columns[i].name, "%s", name);
        fake->columns[i].values = malloc(MOST_FRAMES * sizeof(double));
        require(fake->columns[i].values);
        memset(fake->columns[i].values, 0xff, MOST_FRAMES * sizeof(double)); /* NaN */
    }
    return fake->columns[i].values;
}

static void note_section(fake_daemon *fake, int64_t frame, const wire_section *section) {
    char name[sizeof fake->sections[0].name] = "";
    APPEND(name, "%s%.*s", section->loading ? "*" : "", SPREAD(section->name));
    size_t count = fake->section_count;
    if (count < MOST_SECTIONS &&
        (count == 0 || strcmp(fake->sections[count - 1].name, name) != 0)) {
        fake->sections[count].frame = frame;
        memcpy(fake->sections[fake->section_count++].name, name, sizeof name);
    }
}

static void store_frame(fake_daemon *fake, const wire_batch *batch, size_t i, double start_us) {
    int64_t frame = batch->first + (int64_t)i;
    fake->heard.frames++;
    if (frame >= MOST_FRAMES) {
        return;
    }
    column_named(fake, "frame_us")[frame] = batch->frame_us[i];
    column_named(fake, "start_us")[frame] = start_us;
    for (size_t c = 0; c < batch->column_count; c++) {
        const wire_column *column = &batch->columns[c];
        char name[WIRE_MAX_NAME_BYTES + 1] = "";
        APPEND(name, "%.*s", SPREAD(column->name));
        column_named(fake, name[0] ? name : wire_column_key(column->type))[frame] =
            column->values[i];
    }
    wire_section section = {0};
    for (size_t s = 0; s < batch->section_count && batch->sections[s].frame <= frame; s++) {
        section = batch->sections[s];
    }
    note_section(fake, frame, &section);
}

static bool is_text(wire_text text, const char *wanted) {
    return text.length == strlen(wanted) && memcmp(text.bytes, wanted, text.length) == 0;
}

static void store_meta(fake_record *heard, const wire_meta *meta) {
    heard->metas++;
    heard->meta[0] = '\0';
    APPEND(heard->meta, "app=%.*s build=%.*s fps=%g window=%d ", SPREAD(meta->app),
           SPREAD(meta->build), meta->target_fps, (int)meta->window_frames);
    for (size_t i = 0; i < meta->tag_count; i++) {
        if (is_text(meta->tags[i].name, "cpu") || is_text(meta->tags[i].name, "device_model")) {
            continue; /* they differ from host to host */
        }
        APPEND(heard->meta, "tag:%.*s=%.*s ", SPREAD(meta->tags[i].name),
               SPREAD(meta->tags[i].value));
    }
    for (size_t i = 0; i < meta->role_count; i++) {
        APPEND(heard->meta, "role:%.*s=%.*s ", SPREAD(meta->roles[i].name),
               SPREAD(meta->roles[i].role));
    }
}

static void store(fake_daemon *fake, const wire_batch *batch) {
    fake_record *heard = &fake->heard;
    double start_us = (double)batch->time_us;
    for (size_t i = 0; i < batch->frame_count; i++) {
        if (batch->first + (int64_t)i >= heard->next) {
            store_frame(fake, batch, i, start_us);
        }
        start_us += batch->frame_us[i];
    }
    for (size_t i = 0; i < batch->marker_count && !heard->bye; i++) {
        if (batch->markers[i].frame >= heard->next) {
            APPEND(heard->markers, "%d:%.*s ", (int)batch->markers[i].frame,
                   SPREAD(batch->markers[i].text));
        }
    }
    int64_t end = batch->first + (int64_t)batch->frame_count;
    heard->next = end > heard->next ? end : heard->next;
    heard->dropped = batch->dropped;
    heard->open_us = batch->open_us;
    heard->paused = batch->paused;
    heard->loading = batch->loading;
    heard->bye = batch->bye;
    snprintf(heard->open_phase, sizeof heard->open_phase, "%.*s", SPREAD(batch->open_phase));
    snprintf(heard->token, sizeof heard->token, "%.*s", SPREAD(batch->token));
}

static wire_reply answer(fake_daemon *fake, wire_decoder *decoder, size_t length) {
    wire_batch batch;
    wire_fault error;
    fake->heard.batches++;
    if (!wire_decode_batch(decoder, fake->request + REQUEST_ID_BYTES, length - REQUEST_ID_BYTES,
                           &batch, &error)) {
        APPEND(fake->heard.fault, "%s", error.message);
        return (wire_reply){.status = WIRE_REFUSED};
    }
    if (fake->mood == FAKE_REFUSES) {
        return (wire_reply){.status = WIRE_REFUSED, .reason = "wrong \x1b[2Jtoken"};
    }
    if (fake->mood == FAKE_FULL || fake->mood == FAKE_FROZEN || fake->mood == FAKE_NONSENSE) {
        return (wire_reply){.status = WIRE_RETRY, .reason = "the disk is full"};
    }
    if (batch.meta) {
        fake->knows_session = true;
        store_meta(&fake->heard, batch.meta);
    }
    if (!fake->knows_session) {
        return (wire_reply){.status = WIRE_RETRY, .need_meta = true};
    }
    if (fake->observer) {
        fake->observer(&batch, fake->heard.next);
    }
    store(fake, &batch);
    return (wire_reply){
        .next = fake->heard.next,
        .id = 7,
        .interval_ms = fake->interval_ms,
        .hud = {fake->heard.frames, 59.9, 16700, 16600, 17100, 48000, 61200, 41300000}};
}

static bool receive(int connection, void *bytes, size_t count) {
    return recv(connection, bytes, count, MSG_WAITALL) == (ssize_t)count;
}

static bool send_reply(fake_daemon *fake, int connection, const wire_reply *reply, bool damaged) {
    unsigned char message[HEADER_BYTES + REQUEST_ID_BYTES + WIRE_MAX_REPLY_BYTES] = {1};
    unsigned char *body = message + HEADER_BYTES + REQUEST_ID_BYTES;
    size_t length = 0;
    wire_encode_reply(reply, body, WIRE_MAX_REPLY_BYTES, &length);
    uint64_t claimed = htobe64(REQUEST_ID_BYTES + length);
    size_t kind = damaged ? 1 + random_below(&fake->seed, 4) : 0;
    if (kind == 1) {
        claimed = random_next(&fake->seed);
    } else if (kind == 2) {
        const unsigned char huge_array[] = {0xdd, 0xff, 0xff, 0xff, 0xff};
        memcpy(body, huge_array, sizeof huge_array);
    }
    for (size_t i = 0; kind > 2 && i < (kind == 3 ? 3 : length); i++) {
        body[random_below(&fake->seed, length)] = (unsigned char)random_next(&fake->seed);
    }
    memcpy(message + 1, &claimed, sizeof claimed);
    memcpy(message + HEADER_BYTES, fake->request, REQUEST_ID_BYTES);
    return send(connection, message, HEADER_BYTES + REQUEST_ID_BYTES + length, MSG_NOSIGNAL) > 0;
}

static bool serve_request(fake_daemon *fake, int connection) {
    unsigned char header[HEADER_BYTES];
    uint64_t length = 0;
    if (!receive(connection, header, sizeof header)) {
        return false;
    }
    memcpy(&length, header + 1, sizeof length);
    length = be64toh(length);
    if (length > sizeof fake->request || !receive(connection, fake->request, length)) {
        return false;
    }
    pthread_mutex_lock(&fake->lock);
    wire_decoder *decoder = wire_decoder_new();
    wire_reply reply = answer(fake, decoder, length);
    wire_decoder_free(decoder);
    fake_mood mood = fake->mood;
    bool hangs_up = mood == FAKE_RUDE || (mood == FAKE_FORGETFUL && fake->heard.batches % 2 == 1);
    pthread_mutex_unlock(&fake->lock);
    if (mood == FAKE_SLOW) {
        usleep(SLOW_REPLY_US);
    }
    return !hangs_up &&
           (mood == FAKE_FROZEN || send_reply(fake, connection, &reply, mood == FAKE_NONSENSE));
}

static bool adopt(fake_daemon *fake, int connection) {
    pthread_mutex_lock(&fake->lock);
    fake->connection = connection;
    fake->heard.connections += connection >= 0;
    bool welcome = !fake->stopping && fake->mood != FAKE_HANGS_UP;
    pthread_mutex_unlock(&fake->lock);
    return welcome;
}

static void *serve(void *argument) {
    fake_daemon *fake = argument;
    for (int connection; (connection = accept4(fake->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        char greeting[8];
        if (adopt(fake, connection) && receive(connection, greeting, sizeof greeting) &&
            send(connection, "\0SP\0\0\x31\0\0", 8, MSG_NOSIGNAL) == 8) {
            while (serve_request(fake, connection)) {
            }
        }
        adopt(fake, -1);
        close(connection);
    }
    return NULL;
}

fake_daemon *fake_new(void) {
    static int serial;
    fake_daemon *fake = calloc(1, sizeof *fake);
    require(fake);
    fake->path = scratch_path(formatted("fake%d", ++serial));
    fake->listener = fake->connection = -1;
    pthread_mutex_init(&fake->lock, NULL);
    return fake;
}

void fake_start(fake_daemon *fake) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    APPEND(address.sun_path, "%s", fake->path);
    fake->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(bind(fake->listener, (struct sockaddr *)&address, sizeof address) == 0);
    require(listen(fake->listener, 16) == 0);
    require(pthread_create(&fake->thread, NULL, serve, fake) == 0);
}

void fake_free(fake_daemon *fake) {
    if (fake->listener >= 0) {
        pthread_mutex_lock(&fake->lock);
        fake->stopping = true;
        shutdown(fake->connection, SHUT_RDWR);
        shutdown(fake->listener, SHUT_RDWR);
        pthread_mutex_unlock(&fake->lock);
        pthread_join(fake->thread, NULL);
        close(fake->listener);
    }
    assert_string_equal(fake->heard.fault, "");
    for (size_t i = 0; i < MOST_COLUMNS; i++) {
        free(fake->columns[i].values);
    }
    free(fake);
}

const char *fake_url(const fake_daemon *fake) {
    return formatted("ipc://%s", fake->path);
}

void fake_set_mood(fake_daemon *fake, fake_mood mood) {
    pthread_mutex_lock(&fake->lock);
    fake->mood = mood;
    pthread_mutex_unlock(&fake->lock);
}

void fake_observe(fake_daemon *fake, fake_observer *observer) {
    pthread_mutex_lock(&fake->lock);
    fake->observer = observer;
    pthread_mutex_unlock(&fake->lock);
}

void fake_set_interval(fake_daemon *fake, int64_t interval_ms) {
    pthread_mutex_lock(&fake->lock);
    fake->interval_ms = interval_ms;
    pthread_mutex_unlock(&fake->lock);
}

void fake_forget_session(fake_daemon *fake) {
    pthread_mutex_lock(&fake->lock);
    fake->knows_session = false;
    pthread_mutex_unlock(&fake->lock);
}

const fake_record *fake_heard(fake_daemon *fake) {
    static fake_record copy;
    pthread_mutex_lock(&fake->lock);
    copy = fake->heard;
    pthread_mutex_unlock(&fake->lock);
    return &copy;
}

double fake_value(fake_daemon *fake, const char *column, int64_t frame) {
    require(frame >= 0 && frame < MOST_FRAMES);
    pthread_mutex_lock(&fake->lock);
    double value = column_named(fake, column)[frame];
    pthread_mutex_unlock(&fake->lock);
    return value;
}

const char *fake_section(fake_daemon *fake, int64_t frame) {
    const char *name = "";
    pthread_mutex_lock(&fake->lock);
    for (size_t i = 0; i < fake->section_count && fake->sections[i].frame <= frame; i++) {
        name = fake->sections[i].name;
    }
    pthread_mutex_unlock(&fake->lock);
    return name;
}

size_t fake_process_heap_bytes(fake_daemon *fake) {
    pthread_mutex_lock(&fake->lock);
    struct mallinfo2 heap = mallinfo2();
    pthread_mutex_unlock(&fake->lock);
    return heap.uordblks + heap.hblkhd;
}
