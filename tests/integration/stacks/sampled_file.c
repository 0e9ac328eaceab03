#include "sampled_file.h"

#include "capture_writer.h"

sampled_game stalling_game(const char *stall, double stall_ms, int frame_count) {
    sampled_game game = {.seed = 1};
    const char *calls = formatted("main>update>%s:212>libc!read", stall);
    for (int frame = 0; frame < frame_count; frame++) {
        PLAY(&game, {"main>update>animate", 6, "update", SAMPLE_RUNNING},
             {calls, frame % 30 == 29 ? stall_ms : 0, "update", SAMPLE_ON_FILE});
    }
    return game;
}

const char *save_game(sampled_game game, const char *name) {
    source_info info = {0};
    source_info_set_tag(&info, "app", "arena");
    source *made = source_from_frames(&info, &game.set);
    frame_feed feed = frame_feed_of(made);
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    fault error;
    require(file && SESSION_WRITER.write(&feed, file, &error) && fclose(file) == 0);
    source_close(made);
    return path;
}
