/* What a game says about its session, as JSON: how the store and the session file keep it. */
#ifndef FRAMEWATCH_INFO_CODEC_H
#define FRAMEWATCH_INFO_CODEC_H

#include "buffer.h"
#include "source_info.h"

/* Leaves out the range and the counts, which follow from the frames. */
void info_encode(const source_info *info, buffer *out);
/* Fills a zeroed `info`, which the caller frees whether or not this succeeds. */
bool info_decode(const char *json, size_t length, source_info *info, fault *error);

#endif
