/* The parts of the client's man page that come from the declarations and comments in its header. */
#ifndef FRAMEWATCH_HEADER_PARTS_H
#define FRAMEWATCH_HEADER_PARTS_H

#include "fault.h"

/* The fields of fw_options, each with its default. */
bool header_write_options(const char *path, fault *error);
/* Every function, under the header's own headings. */
bool header_write_calls(const char *path, fault *error);

#endif
