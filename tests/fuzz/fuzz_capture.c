/* A file in any format, read and then diagnosed. The input is also tried as a bare block, since a
 * session file's compression keeps most mutations away from the block decoder. */
#include "fuzz_checks.h"

#include "block.h"
#include "capture.h"

#include <string.h>

typedef struct {
    catalog catalog;
    source *opened;
} one_file;

static source *hand_over(catalog *base, const source_name *name, const file_options *options,
                         fault *error) {
    (void)name, (void)options, (void)error;
    one_file *self = (one_file *)base;
    source *opened = self->opened;
    self->opened = NULL;
    return opened;
}

static void examine(source *opened) {
    static const char LINE[] = "diagnose -";
    frames all = {0};
    fault error;
    HOLDS(source_load(opened, ALL_FRAMES, &all, &error));
    HOLDS((int64_t)all.count == opened->info.frame_count);
    if (all.count <= BLOCK_MAX_ROWS && all.series_count <= BLOCK_MAX_SERIES) {
        fuzz_check_frames(&all);
    }
    frames_free(&all);
    one_file sources = {{.open = hand_over}, opened};
    fuzz_run_line(&sources.catalog, LINE, strlen(LINE));
    HOLDS(!sources.opened);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    frames block = {0};
    fault error = {0};
    if (block_decode(bytes, length, &block, &error)) {
        examine(source_from_frames(&(source_info){0}, &block));
    }
    frames_free(&block);

    FILE *file = fmemopen((void *)bytes, length, "rb");
    HOLDS(file);
    source *opened = capture_read(file, "capture", NULL, &error);
    fclose(file);
    if (opened) {
        examine(opened);
    } else {
        fuzz_check_fault(&error);
    }
    return 0;
}
