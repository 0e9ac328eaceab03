/* A game of 300 frames at 100 FPS on its own clock, where each 30th takes 50 ms. It is both C99 and
 * C++. */
#include <framewatch.h>

int main(void) {
    fw_client *fw = fw_open(NULL);
    uint64_t now_ns = 0;
    for (int frame = 0; frame <= 300; frame++) {
        fw_frame_at(fw, now_ns);
        now_ns += frame % 30 == 15 ? 50000000 : 10000000;
    }
    bool stored = fw_flush(fw, 60000);
    fw_close(fw);
    return stored ? 0 : 1;
}
