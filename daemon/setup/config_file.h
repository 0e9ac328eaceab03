/* A configuration file: lines of `NAME = VALUE` or of a name alone, and comment lines after `#`. */
#ifndef FRAMEWATCH_CONFIG_FILE_H
#define FRAMEWATCH_CONFIG_FILE_H

#include "fault.h"

/* `text` is the rest of the line as it stands, or empty. */
typedef bool (*config_visitor)(void *context, const char *name, const char *text, fault *error);

/* A failure, the visitor's too, is given the file's name and the line's number. */
bool config_file_read(const char *path, config_visitor visit, void *context, fault *error);

#endif
