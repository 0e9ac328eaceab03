/* The files of the live page and the report, which the build embeds. */
#ifndef FRAMEWATCH_WEB_FILES_H
#define FRAMEWATCH_WEB_FILES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name; /* null ends the list */
    const unsigned char *bytes;
    size_t length;
} web_file;

extern const web_file WEB_FILES[];
/* False if the build found no dygraphs. The pages then show only their text and tables. */
extern const bool WEB_HAS_CHARTS;

/* Null if there is none. */
const web_file *web_file_named(const char *name);
const char *web_file_type(const web_file *file);

#endif
