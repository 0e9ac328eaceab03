/* The device on Linux and Android, from /proc, /sys and Android's properties. */
#include "device_probe.h"

#include "cpu.h"
#include "proc_files.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#if defined(__ANDROID__)
#include <sys/system_properties.h>
#endif

enum {
    /* Sensors are numbered from 0, with a gap where one was unplugged. */
    MOST_MISSING_SENSORS = 4,
    /* A sensor that is off or absent says 0, or something like -273 or 255. */
    HOTTEST_CELSIUS = 150,
    FASTEST_MHZ = 20000,
    PROCESSOR_FIELD = 39, /* of a thread's `stat`, as proc(5) numbers them */
};

/* How the names of a CPU's sensors start, the best first. A board's, such as acpitz, is left out:
 * it may stay level while the CPU overheats. */
static const char CPU_SENSORS[][12] = {"coretemp", "k10temp",  "zenpower", "x86_pkg", "cpu",
                                       "CPU",      "mtktscpu", "BIG",      "bigcore", "soc"};

/* The start of a file, and then zeros. It is empty on failure. */
PRINTF_LIKE(3)
static char *read_text(const device_probe *probe, char text[PROC_FILE_BYTES], const char *format,
                       ...) {
    char name[DEVICE_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    int file = fwi_proc_open(probe->root, name, "", "");
    fwi_proc_read(file, memset(text, 0, PROC_FILE_BYTES));
    fwi_proc_close(file);
    return text;
}

/* Takes the first line of `text`, without the spaces around it, unless the name is known already.
 */
static void offer_name(char name[DEVICE_TEXT_BYTES], const char *text) {
    text += strspn(text, " \t:");
    size_t length = strcspn(text, "\n");
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    if (!name[0]) {
        snprintf(name, DEVICE_TEXT_BYTES, "%.*s", (int)length, text);
    }
}

/* What a PC that was built from parts has for a product's name. Its board's says more. */
static bool is_placeholder(const char *name) {
    return strstr(name, "O.E.M.") || strstr(name, "System Product") || strstr(name, "Default str");
}

static void find_names(const device_probe *probe, device_names *names) {
    char text[PROC_FILE_BYTES];
#if defined(__ANDROID__)
    __system_property_get("ro.product.model", names->model);
    if (__system_property_get("ro.soc.model", names->cpu) == 0) {
        __system_property_get("ro.board.platform", names->cpu);
    }
#endif
    if (!is_placeholder(read_text(probe, text, "/sys/class/dmi/id/product_name"))) {
        offer_name(names->model, text);
    }
    if (!names->model[0] &&
        !is_placeholder(read_text(probe, text, "/sys/class/dmi/id/board_name"))) {
        offer_name(names->model, text);
    }
    offer_name(names->model, read_text(probe, text, "/sys/firmware/devicetree/base/model"));

    const char *line = strstr(read_text(probe, text, "/proc/cpuinfo"), "model name");
    offer_name(names->cpu, line ? line + strlen("model name") : "");
    /* 64-bit Arm has no such line. This is a list of strings, from the board down to its chip. */
    const char *chip = read_text(probe, text, "/sys/firmware/devicetree/base/compatible");
    for (const char *at = chip; at < text + PROC_FILE_BYTES && *at; at += strlen(at) + 1) {
        chip = at;
    }
    offer_name(names->cpu, chip);
}

/* Takes a sensor of one class if it is better than the one at `*best` in CPU_SENSORS. */
static void find_sensor(device_probe *probe, const char *folder, const char *name_file,
                        const char *value_file, size_t *best) {
    char name[PROC_FILE_BYTES];
    for (int number = 0, missing = 0; *best > 0 && missing < MOST_MISSING_SENSORS; number++) {
        missing += !*read_text(probe, name, "%s%d/%s", folder, number, name_file);
        for (size_t i = 0; i < *best; i++) {
            if (strncmp(name, CPU_SENSORS[i], strlen(CPU_SENSORS[i])) == 0) {
                *best = i;
                snprintf(probe->temperature_file, sizeof probe->temperature_file, "%s%d/%s", folder,
                         number, value_file);
            }
        }
    }
}

void fwi_device_find(device_probe *probe, const char *root, device_names *names) {
    *probe = (device_probe){.root = root};
    *names = (device_names){0};
    find_names(probe, names);
    size_t best = sizeof CPU_SENSORS / sizeof *CPU_SENSORS;
    find_sensor(probe, "/sys/class/hwmon/hwmon", "name", "temp1_input", &best);
    find_sensor(probe, "/sys/class/thermal/thermal_zone", "type", "temp", &best);
    char text[PROC_FILE_BYTES];
    probe->has_clock =
        *read_text(probe, text, "/sys/devices/system/cpu/cpu0/cpufreq/scaling_max_freq");
}

/* The kernel gives both figures in thousandths. */
static double whole_units(const char *text, double most) {
    double thousandths = fwi_proc_number(text, "", 1);
    bool is_real = thousandths >= 1000 && thousandths <= most * 1000;
    return is_real ? (double)(int)(thousandths / 1000 + 0.5) : NAN;
}

void fwi_device_read(const device_probe *probe, uint32_t thread, double figures[DEVICE_FIGURES]) {
    char text[PROC_FILE_BYTES];
    figures[DEVICE_CELSIUS] = figures[DEVICE_MHZ] = NAN;
    if (probe->temperature_file[0]) {
        read_text(probe, text, "%s", probe->temperature_file);
        figures[DEVICE_CELSIUS] = whole_units(text, HOTTEST_CELSIUS);
    }
    if (probe->has_clock) {
        read_text(probe, text, "/proc/self/task/%u/stat", thread);
        const char *core = fwi_proc_stat_field(text, PROCESSOR_FIELD);
        read_text(probe, text, "/sys/devices/system/cpu/cpu%.*s/cpufreq/scaling_cur_freq",
                  (int)strcspn(core, " "), core);
        figures[DEVICE_MHZ] = whole_units(text, FASTEST_MHZ);
    }
}
