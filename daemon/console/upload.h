/* The two lines for programs that bytes follow: `:symbols` with a file, and `:names` with
 * addresses. The line is answered first, so that a refused sender sends nothing. */
#ifndef FRAMEWATCH_UPLOAD_H
#define FRAMEWATCH_UPLOAD_H

#include "naming.h"
#include "shell_words.h"

typedef struct upload upload;

bool upload_is_line(const char *first_word);
upload *upload_begin(naming *names, const words *line, fault *error);
int64_t upload_bytes_left(const upload *self);
/* Takes what belongs to it from the start of `input`. */
void upload_take(upload *self, buffer *input);
/* Once it has all its bytes. */
bool upload_answer(upload *self, buffer *answer, fault *error);
/* Accepts null. */
void upload_free(upload *self);

#endif
