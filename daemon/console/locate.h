/* The console's `:locate`, with which a program finds out which frames to ask `:dump` for. */
#ifndef FRAMEWATCH_LOCATE_H
#define FRAMEWATCH_LOCATE_H

#include "catalog.h"
#include "shell_words.h"

/* Appends the answer to `line` as one line of JSON. docs/console.md has the form of both. */
bool locate_answer(catalog *sources, const words *line, buffer *json, fault *error);

#endif
