/* Asks a daemon's console, as docs/console.md describes. Each question has its own connection, so
 * a daemon may come and go between them. */
#ifndef FRAMEWATCH_CONSOLE_CLIENT_H
#define FRAMEWATCH_CONSOLE_CLIENT_H

#include "addresses.h"
#include "places.h"
#include "render.h"

#include <jansson.h>

typedef struct {
    const char *address; /* null for the default */
    const char *token;   /* or null */
    bool prints_at_once; /* each piece of a result, for an answer that never ends */
    int patience_s;      /* how long a command may stay silent; 0 for ever */
    text_style style;    /* of answers in text */
} console_client;

typedef struct {
    buffer out;
    buffer err;
    exit_status status;
} console_answer;

/* From the environment. `address` may be null, and overrides it. */
console_client console_client_for(const char *address);
bool console_address_of(const console_client *self, console_address *where, fault *error);

/* True if an answer came, whatever its status. Free the answer either way. */
bool console_ask(const console_client *self, const char *const *list, size_t count,
                 console_answer *answer, fault *error);
void console_answer_free(console_answer *answer);

/* For a line that fails in JSON: the daemon's failure becomes `error`. Free `result` either way. */
bool console_fetch(const console_client *self, const char *const *list, size_t count,
                   buffer *result, fault *error);
/* The same, where the result is JSON too. The caller releases it. */
json_t *console_fetch_json(const console_client *self, const char *const *list, size_t count,
                           fault *error);

/* The bytes that follow a line. */
typedef struct {
    int64_t bytes;
    bool (*next)(void *context, buffer *piece, fault *error); /* fills an empty piece */
    void *context;
} console_upload;

/* As console_fetch(), for a line that such bytes follow once the daemon has accepted it. */
bool console_send(const console_client *self, const char *const *list, size_t count,
                  const console_upload *body, buffer *result, fault *error);

#endif
