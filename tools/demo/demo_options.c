#include "demo_options.h"

#include "demo_usage.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn static void refuse(const char *problem) {
    fprintf(stderr, "framewatch-demo: %s\nThe scenes are", problem);
    for (const scene *each = scenes; each->name; each++) {
        fprintf(stderr, " %s%c", each->name, each[1].name ? ',' : '.');
    }
    fprintf(stderr, "\nSee framewatch-demo --help.\n");
    exit(2);
}

static double positive_number(const char *name, const char *text, bool whole) {
    char *end = NULL;
    double number = strtod(text, &end);
    if (*end || !(number > 0) || (whole && number != floor(number))) {
        refuse(phrase_of("--%s needs a %snumber above 0", name, whole ? "whole " : "").text);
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

typedef struct {
    demo_options options;
    const char *scene_name;
    int operand_count;
} reading;

static bool take_word(void *context, const flag *which, const char *text, fault *error) {
    (void)error;
    reading *so_far = context;
    demo_options *options = &so_far->options;
    const char *name = which ? which->name : NULL;
    if (!name) {
        so_far->scene_name = text;
        so_far->operand_count++;
    } else if (strcmp(name, "seconds") == 0) {
        options->seconds = positive_number(name, text, false);
    } else if (strcmp(name, "frames") == 0) {
        options->frames = positive_number(name, text, true);
    } else if (strcmp(name, "url") == 0) {
        options->url = text;
    } else if (strcmp(name, "server") == 0) {
        options->server = text;
    } else if (strcmp(name, "lag") == 0) {
        options->lag_ms = positive_number(name, text, false);
    } else if (strcmp(name, "hang") == 0) {
        options->hang_seconds = positive_number(name, text, false);
    } else if (strcmp(name, "after") == 0) {
        options->calm_seconds = positive_number(name, text, false);
    } else if (strcmp(name, "no-heap") == 0) {
        options->heap = HEAP_LEFT_OUT;
    } else if (strcmp(name, "frozen-heap") == 0) {
        options->heap = HEAP_FROZEN;
    } else if (strcmp(name, "quiet") == 0) {
        options->quiet = true;
    } else if (strcmp(name, "version") == 0) {
        puts("framewatch-demo " FRAMEWATCH_VERSION);
        exit(0);
    } else {
        assert(strcmp(name, "help") == 0);
        usage_print(&DEMO_USAGE, stdout);
        exit(0);
    }
    return true;
}

demo_options read_options(int count, char **arguments) {
    reading so_far = {
        .options = {.frames = INFINITY, .calm_seconds = strtod(DEFAULT_CALM_SECONDS, NULL)}};
    fault error;
    if (!flags_parse(&DEMO_USAGE, (const char *const *)arguments + 1, (size_t)count - 1, take_word,
                     &so_far, &error)) {
        refuse(error.message);
    }
    if (so_far.operand_count != 1) {
        refuse("name one scene");
    }
    demo_options options = so_far.options;
    options.scene = find_scene(so_far.scene_name);
    if (options.scene->server && !options.server) {
        options.server = DEFAULT_SERVER;
    }
    if (options.seconds == 0) {
        options.seconds = isinf(options.frames) ? strtod(DEFAULT_SECONDS, NULL) : INFINITY;
    }
    return options;
}
