/* The games' connections, by nng's pipe id: how many there are, and how each behaves. nng's threads
 * and the loop both call.
 *
 * A peer is closed only after a silence. If nng closes a pipe between a message's length and its
 * body, its one clean-up thread waits for that read for ever, and frees no pipe again. */
#ifndef FRAMEWATCH_PEERS_H
#define FRAMEWATCH_PEERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct peers peers;

typedef enum {
    CONDUCT_FINE,
    CONDUCT_OVER_LIMIT, /* every place is taken */
    CONDUCT_OVERLAPS,   /* it has another request unanswered */
    CONDUCT_FLOODS,     /* it has had very many, and is answered no more */
} conduct;

peers *peers_new(size_t limit);
void peers_free(peers *self);

/* A connection takes one of the limit's places with its first request. A few more may be open, to
 * be told that there is none. False for those after them. */
bool peers_add(peers *self, uint32_t pipe, int64_t now_us);
void peers_remove(peers *self, uint32_t pipe);

conduct peers_note_request(peers *self, uint32_t pipe, int64_t now_us);
/* A connection that is refused gives up its place, and is closed sooner. */
void peers_note_answer(peers *self, uint32_t pipe, bool was_refused, int64_t now_us);
/* Keeps the connection through a long silence, until its next request. */
void peers_allow_silence(peers *self, uint32_t pipe);
bool peers_has(peers *self, uint32_t pipe);

/* The pipes that should be closed for their silence. The caller frees them. */
uint32_t *peers_idle(peers *self, int64_t now_us, size_t *count);
/* Those that have a place. */
size_t peers_count(peers *self);

#endif
