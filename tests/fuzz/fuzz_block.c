/* A block of any version. A session file compresses its blocks behind a checksum, so fuzzing files
 * does not reach this decoder. */
#include "block.h"
#include "fuzz_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    frames set = {0};
    fault error;
    if (block_decode(bytes, length, &set, &error)) {
        fuzz_check_frames(&set);
        fuzz_check_stacks(&(source_info){0}, &set);
    }
    frames_free(&set);
    return 0;
}
