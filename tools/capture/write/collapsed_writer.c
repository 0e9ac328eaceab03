/* Writes collapsed stacks, as flamegraph.pl and speedscope read them: a line for each distinct
 * stack, outermost call first, and then its microseconds. */
#include "alloc.h"
#include "feed_samples.h"

typedef struct {
    char *stack;
    double us;
} stack_line;

/* The format has no escapes, so a name's semicolons become colons. */
static void add_call(const profile *samples, size_t place, buffer *out) {
    buffer name = {0};
    profile_add_label(samples, place, &name);
    for (size_t i = 0; i < name.length; i++) {
        name.bytes[i] = (char)(name.bytes[i] == ';' ? ':' : name.bytes[i]);
    }
    text_add_printable(out, buffer_text(&name));
    buffer_free(&name);
}

static bool write_collapsed(const frame_feed *feed, FILE *file, fault *error) {
    profile samples;
    bool ok = feed_read_samples(feed, &samples, error);
    stack_line *lines = NULL;
    size_t count = 0;
    numbering stacks = {0};
    buffer text = {0};
    for (size_t i = 0; i < samples.frame_count; i++) {
        for (size_t n = 0; n < samples.frames[i].sample_count; n++) {
            const profile_sample *sample = &samples.frames[i].samples[n];
            buffer_free(&text);
            buffer_add_text(&text, sample->depth == 0 ? "unknown code" : "");
            for (size_t depth = sample->depth; depth-- > 0;) {
                add_call(&samples, sample->places[depth], &text);
                buffer_add_text(&text, depth > 0 ? ";" : "");
            }
            size_t number = numbering_add(&stacks, text.bytes, text.length);
            if (number >= count) {
                APPEND(lines, count, (stack_line){alloc_text(text.bytes), 0});
            }
            lines[number].us += sample->weight_us;
        }
    }
    buffer_free(&text);
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&text, "%s %.0f\n", lines[i].stack, lines[i].us);
        ok = ok && capture_writer_drain(&text, file, error);
        free(lines[i].stack);
    }
    free(lines);
    buffer_free(&text);
    numbering_free(&stacks);
    profile_free(&samples);
    return ok;
}

const capture_writer COLLAPSED_WRITER = {"collapsed", ".folded", false, write_collapsed};
