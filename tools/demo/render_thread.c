#include "render_thread.h"

#include <pthread.h>
#include <semaphore.h>

static struct {
    pthread_t thread;
    sem_t submitted;
    sem_t idle;
    fw_client *fw;
    fw_id track;
    fw_id wait;
    draw_list list;
    uint64_t frame;
    bool stopping;
} renderer;

static void await(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0) {
    }
}

static void *draw_frames(void *unused) {
    for (await(&renderer.submitted); !renderer.stopping; await(&renderer.submitted)) {
        uint64_t start_ns = fw_now_ns();
        world_draw(&renderer.list);
        fw_track_add_to(renderer.fw, renderer.track, renderer.frame, fw_now_ns() - start_ns);
        sem_post(&renderer.idle);
    }
    return unused;
}

bool render_thread_start(fw_client *fw) {
    renderer.fw = fw;
    renderer.track = fw_track(fw, "render_thread");
    renderer.wait = fw_phase(fw, "wait_for_render");
    fw_set_role(fw, renderer.track, FW_ROLE_RENDER);
    fw_set_role(fw, renderer.wait, FW_ROLE_IDLE);
    return sem_init(&renderer.submitted, 0, 0) == 0 && sem_init(&renderer.idle, 0, 1) == 0 &&
           pthread_create(&renderer.thread, NULL, draw_frames, NULL) == 0;
}

void render_thread_submit(const draw_list *list) {
    fw_begin(renderer.fw, renderer.wait);
    await(&renderer.idle);
    fw_end(renderer.fw, renderer.wait);
    renderer.list = *list;
    renderer.frame = fw_frame_number(renderer.fw);
    sem_post(&renderer.submitted);
}

void render_thread_stop(void) {
    await(&renderer.idle);
    renderer.stopping = true;
    sem_post(&renderer.submitted);
    pthread_join(renderer.thread, NULL);
}
