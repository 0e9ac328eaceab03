/* A server that ticks for a moment and then never ends a tick. Its arguments are the daemon's URL,
 * and "deadlock" or "spin". */
#include "framewatch.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t world_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t save_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t each_has_one;
static volatile unsigned unsettled = 1;

static void *run_saver(void *unused) {
    pthread_mutex_lock(&save_lock);
    pthread_barrier_wait(&each_has_one);
    pthread_mutex_lock(&world_lock);
    return unused;
}

static void take_save_lock(void) {
    pthread_mutex_lock(&save_lock);
}

static void settle_bodies(void) {
    while (unsettled) {
        unsettled |= 2;
    }
}

int main(int count, char **arguments) {
    if (count != 3) {
        return 2;
    }
    fw_client *fw = fw_open(&(fw_options){.app = arguments[2], .url = arguments[1], .stacks = 1});
    fw_id tick = fw_phase(fw, "tick");
    for (int frame = 0; frame < 30; frame++) {
        usleep(5000);
        fw_frame(fw);
    }
    fw_begin(fw, tick);
    if (strcmp(arguments[2], "spin") == 0) {
        settle_bodies();
    }
    pthread_t saver;
    pthread_barrier_init(&each_has_one, NULL, 2);
    pthread_mutex_lock(&world_lock);
    pthread_create(&saver, NULL, run_saver, NULL);
    pthread_barrier_wait(&each_has_one);
    take_save_lock();
    return 1;
}
