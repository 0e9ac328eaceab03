#include "named_game.h"

#include <framewatch.h>

void named_game_play(const test_daemon *daemon, const char *app) {
    fw_client *fw = fw_open(&(fw_options){.app = app, .url = daemon->tcp_url});
    fw_frame_at(fw, 0);
    fw_frame_at(fw, 10000000);
    require(fw_flush(fw, 60000));
    fw_close(fw);
}
