/* A shared secret. It is never logged, and never stored with a session. */
#ifndef FRAMEWATCH_TOKEN_H
#define FRAMEWATCH_TOKEN_H

#include "fault.h"
#include "wire_limits.h"

#include <stddef.h>

/* Padded with NULs. A zeroed one is no token. */
typedef struct {
    char text[WIRE_MAX_TEXT_BYTES + 1];
} token;

static inline bool token_is_set(const token *secret) {
    return secret->text[0] != '\0';
}

bool token_generate(token *secret, fault *error);
/* The file holds the token alone, with any white space around it. */
bool token_read(const char *path, token *secret, fault *error);
/* Reads the file, or if there is none makes a token and saves it there for this user alone. */
bool token_keep(const char *path, token *secret, fault *error);

/* Takes the same time whatever the secret is. Nothing matches a token that is not set. */
bool token_matches(const token *secret, const char *offered, size_t length);

#endif
