#include "proc_files.h"

#include "os.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    PATH_BYTES = 1024,
};

int fwi_proc_open(const char *root, const char *start, const char *middle, const char *end) {
    char path[PATH_BYTES];
    int length = snprintf(path, sizeof path, "%s%s%s%s", root, start, middle, end);
    return length < PATH_BYTES ? open(path, O_RDONLY | O_CLOEXEC) : -1;
}

int fwi_proc_open_task(const char *root, uint32_t thread, const char *name) {
    char number[sizeof "4294967295"];
    snprintf(number, sizeof number, "%u", (unsigned)thread);
    return fwi_proc_open(root, "/proc/self/task/", number, name);
}

void fwi_proc_close(int file) {
    if (file >= 0) {
        close(file);
    }
}

char *fwi_proc_read(int file, char text[PROC_FILE_BYTES]) {
    ssize_t length = file < 0 ? 0 : pread(file, text, PROC_FILE_BYTES - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    return text;
}

double fwi_proc_number(const char *text, const char *key, uint64_t unit) {
    const char *at = strstr(text, key);
    if (!at || !*at) {
        return NAN;
    }
    uint64_t number = 0;
    for (at += strlen(key); *at >= '0' && *at <= '9'; at++) {
        number = number * 10 + (uint64_t)(*at - '0');
    }
    number /= unit;
    return (double)number;
}

const char *fwi_proc_stat_field(const char *text, int field) {
    const char *at = strrchr(text, ')');
    for (int passed = 2; at && passed < field; passed++) {
        at = strchr(at + 1, ' ');
    }
    return at ? at + 1 : "";
}

void fwi_proc_read_schedule(int file, double *cpu_us, double *run_queue_us) {
    char text[PROC_FILE_BYTES];
    /* A kernel that does not keep these says that the thread has never run. */
    if (strcmp(fwi_proc_read(file, text), "0 0 0\n") == 0) {
        text[0] = '\0';
    }
    *cpu_us = fwi_proc_number(text, "", NS_PER_US);
    *run_queue_us = fwi_proc_number(text, " ", NS_PER_US);
}
