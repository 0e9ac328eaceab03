#include "game_rig.h"

#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static char log_text[64 * 1024];

void log_keep(void *user, fw_log_level level, const char *message) {
    static const char *const words[] = {"info", "warning", "error"};
    (void)user;
    pthread_mutex_lock(&log_lock);
    size_t length = strlen(log_text);
    snprintf(log_text + length, sizeof log_text - length, "%s: %s\n", words[level], message);
    pthread_mutex_unlock(&log_lock);
}

int log_count(const char *text) {
    int count = 0;
    pthread_mutex_lock(&log_lock);
    for (const char *found = strstr(log_text, text); found; found = strstr(found + 1, text)) {
        count++;
    }
    pthread_mutex_unlock(&log_lock);
    return count;
}

void log_clear(void) {
    pthread_mutex_lock(&log_lock);
    log_text[0] = '\0';
    pthread_mutex_unlock(&log_lock);
}

static game_rig open_against(fake_daemon *daemon, fw_options options) {
    log_clear();
    options.url = formatted("%s%s", fake_url(daemon), options.url ? options.url : "");
    options.log = log_keep;
    game_rig rig = {.daemon = daemon, .fw = fw_open(&options)};
    require(rig.fw);
    return rig;
}

game_rig rig_open_alone(fw_options options) {
    return open_against(fake_new(), options);
}

game_rig rig_open(fw_options options) {
    fake_daemon *daemon = fake_new();
    fake_start(daemon);
    return open_against(daemon, options);
}

game_rig rig_play(void) {
    game_rig rig = rig_open((fw_options){0});
    fw_frame_at(rig.fw, 0);
    return rig;
}

void rig_frame(game_rig *rig, uint64_t duration_us) {
    rig->clock_ns += duration_us * 1000;
    fw_frame_at(rig->fw, rig->clock_ns);
}

void rig_flush(game_rig *rig) {
    if (!fw_flush(rig->fw, PATIENT_MS)) {
        fail_test("the flush failed: %s", stats_of(rig->fw).last_error);
    }
}

void rig_close(game_rig *rig) {
    fw_close(rig->fw);
    fake_free(rig->daemon);
}

fw_client_stats stats_of(fw_client *fw) {
    fw_client_stats stats;
    fw_stats(fw, &stats);
    return stats;
}

void spin_us(uint64_t duration_us) {
    for (uint64_t end_ns = fw_now_ns() + duration_us * 1000; fw_now_ns() < end_ns;) {
    }
}
