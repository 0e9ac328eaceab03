#include "play.h"

bool frames_next_play(const frames *set, play_stretch *stretch) {
    if (stretch->range.end == INT64_MAX) {
        return false;
    }
    const event_list *sections = &set->events[EVENT_SECTION];
    const frame_event *before = stretch->loading;
    size_t at = before ? (size_t)(before - sections->items) + 1 : 0;
    while (at < sections->count && !section_is_loading(&sections->items[at])) {
        at++;
    }
    const frame_event *after = at < sections->count ? &sections->items[at] : NULL;
    *stretch = (play_stretch){
        {before ? before->range.end : 0, after ? after->range.first : INT64_MAX}, after};
    return true;
}
