/* The device's names and sensors, over made-up /proc and /sys folders. */
#include "harness.h"

#include "host_samples.h"
#include "record.h"

#include <stdio.h>

#define CPUFREQ "sys/devices/system/cpu/cpu%d/cpufreq/scaling_%s_freq"

static const char *root;
static device_probe probe;
static device_names names;
static double figures[DEVICE_FIGURES];

static const char *put(const char *name, const char *contents) {
    const char *path = formatted("%s/%s", root, name);
    const char *folder = formatted("%.*s", (int)(strrchr(path, '/') - path), path);
    require(run_program(ARGS("mkdir", "-p", scratch_path(folder)), NULL).status == 0);
    return scratch_file(path, contents);
}

static void look_at_device(void) {
    fwi_device_find(&probe, scratch_path(root), &names);
    fwi_device_read(&probe, 7, figures);
}

TEST(a_system_that_tells_nothing_gives_nothing) {
    root = "bare";
    put("sys/class/thermal/thermal_zone0/type", "acpitz\n");
    put("sys/class/thermal/thermal_zone0/temp", "27800\n");
    look_at_device();
    assert_string_equal(names.model, "");
    assert_string_equal(names.cpu, "");
    assert_true(isnan(figures[DEVICE_CELSIUS]) && isnan(figures[DEVICE_MHZ]));
}

TEST(a_pc_gives_its_board_its_cpus_sensor_and_the_clock_of_the_threads_core) {
    root = "pc";
    put("sys/class/dmi/id/product_name", "To Be Filled By O.E.M.\n");
    put("sys/class/dmi/id/board_name", "B450M Pro4   \n");
    put("proc/cpuinfo", "model\t\t: 113\nmodel name\t: AMD Ryzen 5 3600\nstepping\t: 0\n");
    put("sys/class/hwmon/hwmon0/name", "nvme\n");
    put("sys/class/hwmon/hwmon0/temp1_input", "38850\n");
    put("sys/class/hwmon/hwmon2/name", "k10temp\n");
    put("sys/class/hwmon/hwmon2/temp1_input", "71625\n");
    put("proc/self/task/7/stat", "7 (a) b) R 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 "
                                 "24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 3 40\n");
    put(formatted(CPUFREQ, 0, "max"), "4200000\n");
    put(formatted(CPUFREQ, 0, "cur"), "400000\n");
    put(formatted(CPUFREQ, 3, "cur"), "3593210\n");
    look_at_device();
    assert_string_equal(names.model, "B450M Pro4");
    assert_string_equal(names.cpu, "AMD Ryzen 5 3600");
    assert_near(figures[DEVICE_CELSIUS], 72, 0);
    assert_near(figures[DEVICE_MHZ], 3593, 0);

    put("sys/class/hwmon/hwmon2/temp1_input", "-273000\n");
    look_at_device();
    assert_true(isnan(figures[DEVICE_CELSIUS]));
}

TEST(an_arm_board_gives_its_device_tree_and_its_thermal_zone) {
    root = "arm";
    put("sys/firmware/devicetree/base/model", "Raspberry Pi 4 Model B");
    static const char COMPATIBLE[] = "raspberrypi,4-model-b\0brcm,bcm2711";
    FILE *file = fopen(put("sys/firmware/devicetree/base/compatible", ""), "wb");
    require(file && fwrite(COMPATIBLE, sizeof COMPATIBLE, 1, file) == 1 && fclose(file) == 0);
    put("sys/class/thermal/thermal_zone0/type", "battery\n");
    put("sys/class/thermal/thermal_zone1/type", "cpu-thermal\n");
    put("sys/class/thermal/thermal_zone1/temp", "55017\n");
    look_at_device();
    assert_string_equal(names.model, "Raspberry Pi 4 Model B");
    assert_string_equal(names.cpu, "brcm,bcm2711");
    assert_near(figures[DEVICE_CELSIUS], 55, 0);
}

TEST(few_samples_of_the_host_read_the_sensors) {
    static host_sampler sampler;
    static host_samples samples;
    root = "sampled";
    put("sys/class/hwmon/hwmon0/name", "coretemp\n");
    put("sys/class/hwmon/hwmon0/temp1_input", "60000\n");
    fwi_probe_open(&sampler.probe, scratch_path(root));
    fwi_device_find(&sampler.device, scratch_path(root), &names);
    for (uint64_t second = 1; second <= 200; second++) {
        host_moment moment = {.now_ns = second * NS_PER_S,
                              .finished_frames = second,
                              .thread = 7,
                              .measuring = true,
                              .progressed = true};
        fwi_samples_look(&sampler, &samples, &moment);
    }
    int readings = 0;
    for (size_t i = 0; i < samples.count; i++) {
        readings += samples.items[i].device[DEVICE_CELSIUS] == 60;
    }
    assert_near(samples.items[0].device[DEVICE_CELSIUS], 60, 0);
    assert_in_range(readings, 4, 50);
    fwi_probe_close(&sampler.probe);
}

static record_region region;

static const char *tag_value(const char *name) {
    for (size_t i = 0; i < region.session.tag_count; i++) {
        if (strcmp(region.session.tags[i].name, name) == 0) {
            return region.session.tags[i].value;
        }
    }
    return "";
}

TEST(the_games_own_tags_come_before_the_devices) {
    const device_names found = {"Pixel 7", "GS201"};
    fwi_set_tag(&region, "cpu", NULL);
    fwi_set_device(&region, &found);
    assert_string_equal(tag_value("device_model"), "Pixel 7");
    assert_string_equal(tag_value("cpu"), "");

    memset(&region.session, 0, sizeof region.session);
    fwi_set_device(&region, &found);
    fwi_set_tag(&region, "cpu", "mine");
    for (int i = 1; i < WIRE_MAX_TAGS; i++) {
        fwi_set_tag(&region, formatted("tag%d", i), "x");
    }
    assert_int_equal(region.misuses.claimed, 0);
    assert_string_equal(tag_value("cpu"), "mine");
    assert_string_equal(tag_value("device_model"), "");
    assert_string_equal(tag_value("tag31"), "x");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_system_that_tells_nothing_gives_nothing),
        cmocka_unit_test(a_pc_gives_its_board_its_cpus_sensor_and_the_clock_of_the_threads_core),
        cmocka_unit_test(an_arm_board_gives_its_device_tree_and_its_thermal_zone),
        cmocka_unit_test(few_samples_of_the_host_read_the_sensors),
        cmocka_unit_test(the_games_own_tags_come_before_the_devices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
