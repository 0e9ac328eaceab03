#include "play.h"

bool frames_next_play(const frames *set, play_stretch *stretch) {
    if (stretch->range.end == INT64_MAX) {
        return false;
    }
    const section *before = stretch->loading;
    size_t at = before ? (size_t)(before - set->sections) + 1 : 0;
    while (at < set->section_count && !set->sections[at].loading) {
        at++;
    }
    const section *after = at < set->section_count ? &set->sections[at] : NULL;
    *stretch = (play_stretch){
        {before ? before->range.end : 0, after ? after->range.first : INT64_MAX}, after};
    return true;
}
