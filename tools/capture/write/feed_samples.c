#include "feed_samples.h"

static bool gather(void *sampled, const frames *block, fault *error) {
    (void)error;
    events_append(sampled, &block->events[EVENT_SAMPLES], EVENT_SAMPLES, ALL_FRAMES);
    return true;
}

bool feed_read_samples(const frame_feed *feed, profile *samples, fault *error) {
    event_list sampled = {0};
    bool ok = feed->scan(feed->context, gather, &sampled, error);
    *samples = ok ? profile_read(&sampled, feed->info, feed->names) : (profile){0};
    events_free(&sampled);
    return ok && (samples->frame_count > 0 ||
                  fail(error, FAULT_INPUT,
                       "these frames have no stacks. A game records them with its stacks option, "
                       "or with FRAMEWATCH_STACKS=1."));
}
