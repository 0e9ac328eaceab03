#include "render_thread.h"

#include "demo_os.h"

static struct {
    fw_client *fw;
    fw_id track;
    fw_id wait;
    draw_list list;
    uint64_t frame;
} renderer;

static void draw_frame(void) {
    uint64_t start_ns = fw_now_ns();
    world_draw(&renderer.list);
    fw_track_add_to(renderer.fw, renderer.track, renderer.frame, fw_now_ns() - start_ns);
}

bool render_thread_start(fw_client *fw) {
    renderer.fw = fw;
    renderer.track = fw_track(fw, "render_thread");
    renderer.wait = fw_phase(fw, "wait_for_render");
    fw_set_role(fw, renderer.track, FW_ROLE_RENDER);
    fw_set_role(fw, renderer.wait, FW_ROLE_IDLE);
    return worker_start(draw_frame);
}

void render_thread_submit(const draw_list *list) {
    fw_begin(renderer.fw, renderer.wait);
    worker_await();
    fw_end(renderer.fw, renderer.wait);
    renderer.list = *list;
    renderer.frame = fw_frame_number(renderer.fw);
    worker_begin();
}

void render_thread_stop(void) {
    worker_stop();
}
