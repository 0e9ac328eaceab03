/* Prometheus scrapes one daemon under many names, as it would a fleet, and its growth from a small
 * fleet to a large one is the cost of a series. */
#include "bench.h"
#include "contender.h"
#include "host_tools.h"

enum {
    FEW_HOSTS = 100,
    MANY_HOSTS = 1000,
    FLEET_HOSTS = 10000,
    SCRAPE_S = 5,
    SCRAPES = 8,
};

static const char *fetch(int port, const char *path) {
    return run_program(ARGS("curl", "-qsf", "--noproxy", "*",
                            formatted("http://127.0.0.1:%d%s", port, path)),
                       NULL)
        .out;
}

static double count_series(const char *metrics) {
    double count = 0;
    for (const char *line = metrics; *line; line += strcspn(line, "\n") + 1) {
        count += *line != '#' && *line != '\n';
    }
    return count;
}

static double series_held(int port) {
    static const char NAME[] = "\nprometheus_tsdb_head_series ";
    const char *line = strstr(fetch(port, "/metrics"), NAME);
    return line ? strtod(line + strlen(NAME), NULL) : 0;
}

static const char *write_configuration(int daemon_port, int hosts) {
    const char *path = scratch_path("prometheus.yml");
    FILE *file = fopen(path, "w");
    require(file);
    fprintf(file, "scrape_configs:\n- job_name: fleet\n  scrape_interval: %ds\n  static_configs:\n",
            SCRAPE_S);
    for (int host = 0; host < hosts; host++) {
        fprintf(file, "  - {targets: ['127.0.0.1:%d'], labels: {instance: host%d}}\n", daemon_port,
                host);
    }
    require(fclose(file) == 0);
    return path;
}

typedef struct {
    double bytes;
    double series;
} footprint;

static footprint scrape(int daemon_port, int hosts, double host_series) {
    int port = free_port();
    pid_t prometheus =
        process_start(ARGS("prometheus", "--config.file", write_configuration(daemon_port, hosts),
                           "--storage.tsdb.path", scratch_path(formatted("tsdb%d", hosts)),
                           "--web.listen-address", formatted("127.0.0.1:%d", port)),
                      scratch_path("prometheus.log"));
    WAIT_UNTIL(series_held(port) >= hosts * host_series);
    sleep_until_ns(clock_ns(CLOCK_MONOTONIC) + SCRAPES * SCRAPE_S * 1e9);
    footprint held = {peak_resident_bytes(prometheus), series_held(port)};
    kill(prometheus, SIGKILL);
    process_wait(prometheus);
    printf("%d hosts: %.0f series in %.0f MiB\n", hosts, held.series, held.bytes / (1 << 20));
    return held;
}

void bench_prometheus(void) {
    int port = free_port();
    test_daemon daemon = daemon_prepare(ARGS("--http", formatted("127.0.0.1:%d", port)));
    daemon_start(&daemon);
    standard_game *game = framewatch_contender.open(daemon.ipc_url);
    for (int frame = 0; frame < 100; frame++) {
        framewatch_contender.play(game, 1);
        fw_busy_end(game->fw);
    }
    require(framewatch_contender.settle(game));
    const char *metrics = fetch(port, "/metrics");
    double host_series = count_series(metrics);
    require(host_series > 0);
    printf("one host with one build, four phases and busy time: %.0f series in %zu bytes\n",
           host_series, strlen(metrics));
    if (has_tool("prometheus")) {
        footprint few = scrape(port, FEW_HOSTS, host_series);
        footprint many = scrape(port, MANY_HOSTS, host_series);
        double series_bytes = (many.bytes - few.bytes) / (many.series - few.series);
        double fleet_series = many.series / MANY_HOSTS * FLEET_HOSTS;
        printf("%.0f bytes a series, so 10,000 hosts need %.2f million series and %.1f GiB\n",
               series_bytes, fleet_series / 1e6, fleet_series * series_bytes / (1 << 30));
    } else {
        printf("Prometheus is left out: it is not installed.\n");
    }
    framewatch_contender.close(game);
    daemon_stop(&daemon, SIGTERM);
}
