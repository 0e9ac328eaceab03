#include "demo_options.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_SECONDS 10
#define DEFAULT_CALM_SECONDS 1
#define DEFAULT_SERVER "demo-1"

_Noreturn static void show_help(void) {
    printf("Usage: framewatch-demo SCENE [FLAG]...\n"
           "Plays a small headless game, and streams its frames to framewatchd.\n\nScenes:\n");
    for (const scene *each = scenes; each->name; each++) {
        printf("  %-15s %s\n", each->name, each->summary);
    }
    printf("\nFlags:\n"
           "  --seconds N     stop after N seconds (%d, unless --frames is given)\n"
           "  --frames N      stop after N frames\n"
           "  --url URL       the daemon (FRAMEWATCH_URL, then tcp://127.0.0.1:7420)\n"
           "  --server NAME   the server tag (" DEFAULT_SERVER " in the server scene)\n"
           "  --lag MS        add about this much work to physics in every frame\n"
           "  --hang N        block in physics once, for N seconds\n"
           "  --after N       start the lag and the hang after N seconds (%d)\n"
           "  --no-heap       report neither the heap nor the collector's pauses\n"
           "  --frozen-heap   report a heap figure that never changes, and no pauses\n"
           "  --quiet         do not print the HUD\n\n"
           "Example: framewatch-demo coins && framewatch diagnose demo\n",
           DEFAULT_SECONDS, DEFAULT_CALM_SECONDS);
    exit(0);
}

_Noreturn static void refuse(const char *problem) {
    if (problem) {
        fprintf(stderr, "framewatch-demo: %s\n", problem);
    }
    fprintf(stderr, "The scenes are");
    for (const scene *each = scenes; each->name; each++) {
        fprintf(stderr, " %s%c", each->name, each[1].name ? ',' : '.');
    }
    fprintf(stderr, "\nSee framewatch-demo --help.\n");
    exit(2);
}

static double positive_number(const char *text, bool whole, const char *problem) {
    char *end = NULL;
    double number = strtod(text, &end);
    if (*end || !(number > 0) || (whole && number != floor(number))) {
        refuse(problem);
    }
    return number;
}

static const scene *find_scene(const char *name) {
    for (const scene *each = scenes; each->name; each++) {
        if (strcmp(each->name, name) == 0) {
            return each;
        }
    }
    refuse("there is no such scene");
}

static void read_flag(int flag, demo_options *options) {
    switch (flag) {
    case 's':
        options->seconds = positive_number(optarg, false, "--seconds needs a number above 0");
        break;
    case 'f':
        options->frames = positive_number(optarg, true, "--frames needs a whole number above 0");
        break;
    case 'u':
        options->url = optarg;
        break;
    case 'S':
        options->server = optarg;
        break;
    case 'l':
        options->lag_ms = positive_number(optarg, false, "--lag needs a number above 0");
        break;
    case 'H':
        options->hang_seconds = positive_number(optarg, false, "--hang needs a number above 0");
        break;
    case 'a':
        options->calm_seconds = positive_number(optarg, false, "--after needs a number above 0");
        break;
    case 'n':
        options->heap = HEAP_LEFT_OUT;
        break;
    case 'z':
        options->heap = HEAP_FROZEN;
        break;
    case 'q':
        options->quiet = true;
        break;
    case 'v':
        puts("framewatch-demo " FRAMEWATCH_VERSION);
        exit(0);
    case 'h':
        show_help();
    default:
        refuse(NULL);
    }
}

demo_options read_options(int count, char **arguments) {
    static const struct option flags[] = {
        {"seconds", required_argument, NULL, 's'},
        {"frames", required_argument, NULL, 'f'},
        {"url", required_argument, NULL, 'u'},
        {"server", required_argument, NULL, 'S'},
        {"lag", required_argument, NULL, 'l'},
        {"hang", required_argument, NULL, 'H'},
        {"after", required_argument, NULL, 'a'},
        {"no-heap", no_argument, NULL, 'n'},
        {"frozen-heap", no_argument, NULL, 'z'},
        {"quiet", no_argument, NULL, 'q'},
        {"version", no_argument, NULL, 'v'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    demo_options options = {.frames = INFINITY, .calm_seconds = DEFAULT_CALM_SECONDS};
    for (int flag; (flag = getopt_long(count, arguments, "h", flags, NULL)) != -1;) {
        read_flag(flag, &options);
    }
    if (optind != count - 1) {
        refuse("name one scene");
    }
    options.scene = find_scene(arguments[optind]);
    if (options.scene->server && !options.server) {
        options.server = DEFAULT_SERVER;
    }
    if (options.seconds == 0) {
        options.seconds = isinf(options.frames) ? DEFAULT_SECONDS : INFINITY;
    }
    return options;
}
