/* system_figures.h on macOS and iOS. */
#include "system_figures.h"

#include <TargetConditionals.h>
#include <mach/mach.h>
#include <math.h>
#include <pthread.h>
#include <sys/sysctl.h>

double fwi_resident_bytes(void) {
    mach_task_basic_info_data_t task;
    mach_msg_type_number_t words = MACH_TASK_BASIC_INFO_COUNT;
    if (task_info(mach_task_self(), MACH_TASK_BASIC_INFO, (task_info_t)&task, &words) ==
        KERN_SUCCESS) {
        return (double)task.resident_size;
    }
    return NAN;
}

uint32_t fwi_probe_this_thread(void) {
    return pthread_mach_thread_np(pthread_self());
}

static double us_of(time_value_t time) {
    return time.seconds * 1e6 + time.microseconds;
}

void fwi_read_thread_times(uint32_t thread, double figures[THREAD_TOTALS]) {
    thread_basic_info_data_t info;
    mach_msg_type_number_t words = THREAD_BASIC_INFO_COUNT;
    if (thread_info(thread, THREAD_BASIC_INFO, (thread_info_t)&info, &words) == KERN_SUCCESS) {
        figures[TOTAL_KERNEL_US] = us_of(info.system_time);
        figures[TOTAL_CPU_US] = us_of(info.system_time) + us_of(info.user_time);
    }
}

static void read_name(const char *key, char name[DEVICE_TEXT_BYTES]) {
    size_t bytes = DEVICE_TEXT_BYTES - 1;
    if (sysctlbyname(key, name, &bytes, NULL, 0) != 0) {
        name[0] = '\0';
    }
}

void fwi_read_device_names(device_names *names) {
    read_name(TARGET_OS_IPHONE ? "hw.machine" : "hw.model", names->model);
    read_name("machdep.cpu.brand_string", names->cpu);
}
