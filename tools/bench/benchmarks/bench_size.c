#include "bench.h"

void bench_size(void) {
    const char *stripped = scratch_path("libframewatch.so");
    require(run_program(ARGS("strip", "-o", stripped, SHARED_LIBRARY), NULL).status == 0);
    target_at_most("libframewatch.so, stripped, bytes", file_bytes(stripped), 96000);
}
