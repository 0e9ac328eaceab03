/* Turns a batch's stack samples into the model's terms. */
#ifndef FRAMEWATCH_INTAKE_SAMPLES_H
#define FRAMEWATCH_INTAKE_SAMPLES_H

#include "frame_samples.h"
#include "wire.h"

/* Adds an event for each sampled frame. */
void intake_samples(const wire_batch *batch, frames *out);

#endif
