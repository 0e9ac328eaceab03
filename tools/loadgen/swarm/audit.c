#include "audit.h"

#include "alloc.h"
#include "capture.h"

typedef struct {
    const script *script;
    int64_t next;
    int64_t time_us;
} progress;

static bool check_block(void *context, const frames *block, fault *error) {
    progress *seen = context;
    for (size_t row = 0; row < block->count; row++, seen->next++) {
        if (block->number[row] != seen->next || block->start_us[row] != seen->time_us) {
            return fail(error, FAULT_STORAGE, "frame %lld is missing, or starts at the wrong time",
                        (long long)seen->next);
        }
        seen->time_us += (int64_t)block->frame_us[row];
    }
    return script_check(seen->script, block, error);
}

static source *fetch(const console_client *console, const char *id, fault *error) {
    buffer dump = {0};
    source *stored = NULL;
    if (console_fetch(console, (const char *[]){":dump", id}, 2, &dump, error)) {
        FILE *file = alloc_checked(fmemopen(dump.bytes, dump.length, "rb"));
        stored = capture_read(file, "its dump", NULL, error);
        fclose(file);
    }
    buffer_free(&dump);
    return stored;
}

static bool audit_session(const console_client *console, const sent_session *sent, fault *error) {
    phrase id = phrase_of("%lld", (long long)sent->id);
    source *stored = fetch(console, id.text, error);
    progress seen = {.script = &sent->script};
    bool ok = stored && stored->scan(stored, ALL_FRAMES, check_block, &seen, error);
    if (ok && seen.next != sent->acknowledged) {
        ok = fail(error, FAULT_STORAGE, "it holds %lld frames, and %lld were acknowledged",
                  (long long)seen.next, (long long)sent->acknowledged);
    }
    source_close(stored);
    return ok || fail_within(error, "session %s", id.text);
}

bool audit_swarm(const console_client *console, const swarm_plan *plan, const swarm_result *result,
                 fault *error) {
    bool ok = true;
    for (int64_t i = 0; ok && i < plan->sessions; i++) {
        ok = audit_session(console, &result->sessions[i], error);
    }
    return ok;
}
