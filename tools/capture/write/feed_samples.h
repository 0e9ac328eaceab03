/* The stack samples of what is being written. */
#ifndef FRAMEWATCH_FEED_SAMPLES_H
#define FRAMEWATCH_FEED_SAMPLES_H

#include "capture_writer.h"
#include "profile.h"

/* Fails if there are none. Free the profile either way. */
bool feed_read_samples(const frame_feed *feed, profile *samples, fault *error);

#endif
