#include "sampled_game.h"

enum {
    MOST_STACKS = 4096,
};

static struct {
    int64_t frame;
    int64_t weight_us;
    sample_state state;
    const char *text;
} stacks[MOST_STACKS];
static size_t stack_count;
static const char *game_log;

static bool is_of_scene(int64_t frame, const char *scene) {
    return strstr(game_log, formatted("frame %ld is %s.", (long)frame, scene)) != NULL;
}

static const char *file_of(const frame_samples *held, const sampled_call *call) {
    return call->module == NO_MODULE ? "?" : strrchr(held->modules[call->module].path, '\\') + 1;
}

/* A line for each call. addr2line takes addresses at the base that the file prefers. */
static char *name_calls(const frame_samples *held) {
    const char *script =
        "name() { case $1 in stalls.exe | level.dll) "
        "base=$(x86_64-w64-mingw32-objdump -p game/$1 | sed -n 's/^ImageBase\\s*//p'); "
        "x86_64-w64-mingw32-addr2line -ife game/$1 $(printf %x $((0x$base + $2))) | "
        "tail -2 | sed -n 1p;; *) echo \"$1\";; esac; }; "
        "known() { [[ -s \"name.$1.$2\" ]] || name \"$@\" >\"name.$1.$2\"; "
        "read -r found <\"name.$1.$2\"; echo \"$found\"; }";
    for (size_t i = 0; i < held->call_count; i++) {
        script = formatted("%s; known '%s' %ld", script, file_of(held, &held->calls[i]),
                           (long)held->calls[i].offset);
    }
    return strdup(cross_shell(script));
}

static void add_stacks(int64_t frame, const frame_samples *held) {
    char *lines = name_calls(held), *rest = lines;
    const char **names = calloc(held->call_count + 1, sizeof *names);
    require(lines && names);
    for (size_t i = 0; i < held->call_count; i++) {
        names[i] = strsep(&rest, "\n");
    }
    for (size_t i = 0; i < held->sample_count; i++, stack_count++) {
        const stack_sample *sample = &held->samples[i];
        const char *text = "";
        for (size_t depth = 0; depth < sample->call_count; depth++) {
            bool is_guess = depth >= sample->call_count - sample->unsure_count;
            text = formatted("%s%s>%s", is_guess ? "~" : "", names[sample->calls[depth]], text);
        }
        require(stack_count < MOST_STACKS);
        stacks[stack_count].frame = frame;
        stacks[stack_count].weight_us = sample->weight_us;
        stacks[stack_count].state = sample->state;
        stacks[stack_count].text = text;
    }
    free(names);
    free(lines);
}

void sample_game(const test_daemon *daemon, const char *command) {
    game_log = play_game(daemon, command);
    assert_null(strstr(game_log, "No stacks"));
    int64_t start_unix_us;
    frames set = stored_frames(daemon, &start_unix_us);
    const event_list *events = &set.events[EVENT_SAMPLES];
    frame_samples held = {0};
    stack_count = 0;
    for (const frame_event *event = events->items; event < events->items + events->count; event++) {
        int64_t frame = samples_frame(event);
        if (strstr(game_log, formatted("frame %ld is ", (long)frame))) {
            require(frame_samples_decode(event->payload, event->payload_bytes, &held));
            add_stacks(frame, &held);
        }
    }
    frame_samples_free(&held);
    frames_free(&set);
}

void expect_mostly(const char *scene, sample_state state, const char *text) {
    int64_t all_us = 0, matching_us = 0;
    const char *listing = "";
    for (size_t i = 0; i < stack_count; i++) {
        /* A busy host can draw out the rest of the frame. */
        bool is_rest = strstr(stacks[i].text, "play_round>") && !strstr(stacks[i].text, "think>");
        if (is_of_scene(stacks[i].frame, scene) && !is_rest) {
            bool matches = stacks[i].state == state && strstr(stacks[i].text, text);
            all_us += stacks[i].weight_us;
            matching_us += matches ? stacks[i].weight_us : 0;
            listing = formatted("%s%ld us, state %d: %s\n", listing, (long)stacks[i].weight_us,
                                (int)stacks[i].state, stacks[i].text);
        }
    }
    print_message("%s: %ld of %ld us\n", scene, (long)matching_us, (long)all_us);
    if (2 * matching_us <= all_us) {
        fputs(listing, stderr);
        fail_test("most of %s is not in %s", scene, text);
    }
}

void expect_culprit(json_t *hitches, const char *scene, const char *function, const char *file) {
    size_t right = 0, all = 0, index;
    json_t *hitch;
    json_array_foreach(hitches, index, hitch) {
        if (is_of_scene((int64_t)number_at(hitch, "frame"), scene)) {
            json_t *culprit = json_object_get(hitch, "culprit");
            const char *named = json_string_value(json_object_get(culprit, "function"));
            right +=
                named && strcmp(named, function) == 0 && strstr(text_at(culprit, "file"), file);
            all++;
        }
    }
    print_message("%s is the culprit of %zu of %zu frames\n", function, right, all);
    assert_true(2 * right > all);
}

double scene_cpu_ms(json_t *hitches, const char *scene) {
    double most_ms = 0;
    size_t index;
    json_t *hitch;
    json_array_foreach(hitches, index, hitch) {
        double ms = json_number_value(json_object_get(hitch, "cpu_ms"));
        most_ms =
            is_of_scene((int64_t)number_at(hitch, "frame"), scene) && ms > most_ms ? ms : most_ms;
    }
    return most_ms;
}
