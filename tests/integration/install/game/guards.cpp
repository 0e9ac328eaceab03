/* A game of three frames that uses every guard. Each wait gives a least time, which holds however
 * busy the machine is. */
#include <framewatch.hpp>

#include <chrono>
#include <thread>
#include <type_traits>
#include <utility>

static_assert(!std::is_copy_constructible<framewatch::phase_scope>::value, "one begin, one end");
static_assert(!std::is_copy_constructible<framewatch::track_scope>::value, "one time a scope");
static_assert(!std::is_copy_constructible<framewatch::client>::value, "one owner");
static_assert(!std::is_convertible<framewatch::client, fw_client *>::value, "it would dangle");

static void work(int ms) {
    std::this_thread::sleep_for(std::chrono::milliseconds(ms));
}

static void update(fw_client *fw, bool leaves_early) {
    framewatch::phase_scope outer(fw, fw_phase(fw, "update"));
    framewatch::phase_scope none(fw, 0);
    work(2);
    if (leaves_early) {
        return;
    }
    framewatch::phase_scope inner(fw, "physics");
    work(1);
    FW_PHASE(fw, "physics");
    work(2);
}

int main() {
    fw_options options = {};
    options.app = "guards";
    options.close_timeout_ms = 60000;
    framewatch::client fw;
    update(fw, false);
    framewatch::client opened(options);
    fw = std::move(opened);
    fw_id render = fw_track(fw, "render");
    fw_id audio = fw_track(fw, "audio");

    fw_frame(fw);
    uint64_t submitted = fw_frame_number(fw);
    update(fw, true);
    fw_frame(fw);
    update(fw, false);
    fw_frame(fw);
    std::thread([&] {
        framewatch::track_scope late(fw, render, submitted);
        framewatch::track_scope prompt(fw, audio);
        work(4);
    }).join();
    fw_frame(fw);

    fw_client_stats stats;
    fw_stats(fw.get(), &stats);
    return stats.last_error[0] ? 1 : 0;
}
