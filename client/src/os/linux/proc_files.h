/* Reading the small text files of /proc and /sys. */
#ifndef FRAMEWATCH_PROC_FILES_H
#define FRAMEWATCH_PROC_FILES_H

#include <stdint.h>

enum {
    PROC_FILE_BYTES = 4096,
};

/* Opens the path that the four parts make, or gives -1, which the other calls accept. */
int fwi_proc_open(const char *root, const char *start, const char *middle, const char *end);
int fwi_proc_open_task(const char *root, uint32_t thread, const char *name);
void fwi_proc_close(int file);
/* One system call. Empty on failure. */
char *fwi_proc_read(int file, char text[PROC_FILE_BYTES]);
/* The number that follows `key`, in whole units, or NaN. */
double fwi_proc_number(const char *text, const char *key, uint64_t unit);
/* A field of a thread's `stat`, numbered as in proc(5), or "". The second is the thread's name, in
 * brackets, which may itself hold brackets and spaces. */
const char *fwi_proc_stat_field(const char *text, int field);
/* From a thread's `schedstat`. */
void fwi_proc_read_schedule(int file, double *cpu_us, double *run_queue_us);

#endif
