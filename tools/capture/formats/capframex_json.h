/* CapFrameX's JSON record: a list of runs, each with an array for every column. */
#ifndef FRAMEWATCH_CAPFRAMEX_JSON_H
#define FRAMEWATCH_CAPFRAMEX_JSON_H

#include "catalog.h"
#include "text_input.h"

/* Whether an input that has just been opened holds JSON. */
bool capframex_json_detect(const text_input *input);

/* Fills `info` and `set`, which the caller frees whether or not this succeeds. */
bool capframex_json_read(text_input *input, const file_options *options, source_info *info,
                         frames *set, fault *error);

#endif
