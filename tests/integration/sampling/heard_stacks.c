#include "heard_stacks.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>

enum {
    MOST_SAMPLES = 200000,
};

const char *const STALL_FUNCTIONS[STALL_KINDS] = {
    "", "stall_compute", "stall_faults", "stall_sleep", "stall_poll", "stall_lock", "stall_pipe"};
const sample_state STALL_STATES[STALL_KINDS] = {SAMPLE_RUNNING,  SAMPLE_RUNNING, SAMPLE_RUNNING,
                                                SAMPLE_ON_SLEEP, SAMPLE_ON_POLL, SAMPLE_ON_LOCK,
                                                SAMPLE_ON_FILE};

typedef struct {
    int64_t frame;
    sample_total total; /* zeros stand for the frame itself */
    sample_state state;
    char *stack;
} heard_sample;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static heard_sample samples[MOST_SAMPLES];
static size_t sample_count;
static bool has_session;
static uint8_t first_session[WIRE_KEY_BYTES];
static struct {
    char path[PATH_MAX];
    uintptr_t bias;
} games[2];

static void write_call(FILE *text, const wire_call *call) {
    if (call->function.length > 0) {
        fprintf(text, "%.*s(%.*s:%d)>", (int)call->function.length, call->function.bytes,
                (int)call->file.length, call->file.length ? call->file.bytes : "", (int)call->line);
        return;
    }
    char path[WIRE_MAX_PATH_BYTES + 1] = "?";
    if (call->module) {
        snprintf(path, sizeof path, "%.*s", (int)call->module->path.length,
                 call->module->path.bytes);
    }
    Dl_info found = {0};
    for (size_t i = 0; i < 2; i++) {
        if (strcmp(games[i].path, path) == 0) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            dladdr((void *)(games[i].bias + (uintptr_t)call->offset), &found);
        }
    }
    const char *slash = strrchr(path, '/');
    fprintf(text, "%s>", found.dli_sname ? found.dli_sname : slash ? slash + 1 : path);
}

static void note_samples(const wire_stacks *stacks, int64_t frame, const wire_sample *list,
                         size_t count) {
    for (size_t place = 0; place < count; place++) {
        const wire_sample *sample = &list[place];
        require(sample_count < MOST_SAMPLES - 1);
        heard_sample *noted = &samples[sample_count++];
        *noted = (heard_sample){frame, {sample->count, sample->weight_us}, sample->state, NULL};
        size_t length;
        FILE *text = open_memstream(&noted->stack, &length);
        fprintf(text, "(%.*s)", (int)sample->phase.length,
                sample->phase.length ? sample->phase.bytes : "");
        for (size_t i = 0; i < sample->call_count; i++) {
            fputs(i < sample->unsure_count ? "~" : "", text);
            write_call(text, &stacks->calls[sample->calls[sample->call_count - 1 - i]]);
        }
        fclose(text);
    }
}

static void note_batch(const wire_batch *batch, int64_t first_new) {
    const wire_stacks *stacks = &batch->stacks;
    pthread_mutex_lock(&lock);
    if (!has_session) {
        has_session = true;
        memcpy(first_session, batch->session, sizeof first_session);
    }
    /* The fake takes every session for the same one. */
    bool is_first_session = memcmp(first_session, batch->session, sizeof first_session) == 0;
    note_samples(stacks, OPEN_FRAME, stacks->open_samples, stacks->open_sample_count);
    for (size_t i = 0; i < stacks->frame_count; i++) {
        const wire_sampled_frame *frame = &stacks->frames[i];
        if (frame->frame >= first_new || !is_first_session) {
            require(sample_count < MOST_SAMPLES);
            samples[sample_count++] = (heard_sample){.frame = frame->frame};
            note_samples(stacks, frame->frame, frame->samples, frame->sample_count);
        }
    }
    pthread_mutex_unlock(&lock);
}

void hear_stacks(fake_daemon *daemon) {
    pthread_mutex_lock(&lock);
    has_session = false;
    while (sample_count > 0) {
        free(samples[--sample_count].stack);
    }
    pthread_mutex_unlock(&lock);
    fake_observe(daemon, note_batch);
}

game_rig open_sampled(fw_options options) {
    options.stacks = true;
    game_rig rig = rig_open(options);
    hear_stacks(rig.daemon);
    fw_frame(rig.fw);
    /* The keeper passes a frame only after the probe has had a look. */
    for (int i = 0; i < 2; i++) {
        spin_us(10000);
        fw_frame(rig.fw);
        rig_flush(&rig);
    }
    fw_frame(rig.fw);
    return rig;
}

play_frame_call *load_game(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    struct link_map *map = NULL;
    require(library && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0);
    size_t place = strcmp(path, GAME_WITH_FP) == 0;
    pthread_mutex_lock(&lock);
    require(realpath(path, games[place].path));
    games[place].bias = map->l_addr;
    pthread_mutex_unlock(&lock);
    play_frame_call *game;
    void *found = dlsym(library, "play_frame");
    memcpy(&game, &found, sizeof game);
    return game;
}

int64_t play(fw_client *fw, play_frame_call *game, frame_plan plan) {
    int64_t frame = (int64_t)fw_frame_number(fw);
    assert_int_equal(game(&plan), 0);
    fw_frame(fw);
    return frame;
}

static bool is_of(const heard_sample *sample, int64_t frame) {
    return frame == ANY_FRAME ? sample->frame >= 0 : sample->frame == frame;
}

sample_total heard(int64_t frame, int state, const char *text) {
    sample_total total = {0};
    char pattern[256];
    snprintf(pattern, sizeof pattern, "*%s*", text);
    pthread_mutex_lock(&lock);
    for (const heard_sample *sample = samples; sample < samples + sample_count; sample++) {
        if (sample->stack && is_of(sample, frame) &&
            (state == ANY_STATE || state == (int)sample->state) &&
            fnmatch(pattern, sample->stack, FNM_NOESCAPE) == 0) {
            total.count += sample->total.count;
            total.weight_us += sample->total.weight_us;
        }
    }
    pthread_mutex_unlock(&lock);
    return total;
}

bool was_kept(int64_t frame) {
    bool kept = false;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < sample_count; i++) {
        kept |= samples[i].frame == frame;
    }
    pthread_mutex_unlock(&lock);
    return kept;
}

void print_heard(int64_t frame) {
    pthread_mutex_lock(&lock);
    for (const heard_sample *sample = samples; sample < samples + sample_count; sample++) {
        if (sample->stack && is_of(sample, frame)) {
            print_message("frame %d: %d in %d us, state %d: %s\n", (int)sample->frame,
                          (int)sample->total.count, (int)sample->total.weight_us, sample->state,
                          sample->stack);
        }
    }
    pthread_mutex_unlock(&lock);
}

const char *run_sampled(const char *const *command) {
    fake_daemon *daemon = fake_new();
    hear_stacks(daemon);
    fake_start(daemon);
    setenv("FRAMEWATCH_URL", fake_url(daemon), 1);
    setenv("FRAMEWATCH_STACKS", "1", 1);
    run_result result = run_program(command, NULL);
    unsetenv("FRAMEWATCH_URL");
    unsetenv("FRAMEWATCH_STACKS");
    fake_free(daemon);
    if (result.status != 0) {
        fail_test("%s ended with %d: %s%s", command[0], result.status, result.out, result.err);
    }
    return result.out;
}

void expect_heard(int64_t frame, int state, const char *text) {
    if (heard(frame, state, text).count < 3) {
        print_heard(frame);
        fail_test("there are not three samples with %s", text);
    }
}
