/* Cuts a source into the batches that a game would have sent. */
#ifndef FRAMEWATCH_IMPORT_BATCHES_H
#define FRAMEWATCH_IMPORT_BATCHES_H

#include "source.h"
#include "wire.h"

#include <string.h>

/* Gets each batch in order. It adds the session's key and the token, for which there is room. */
typedef bool (*batch_visitor)(void *context, const wire_batch *batch, fault *error);

/* Every batch has the source's info as its meta, and the last says goodbye. */
bool import_batches(source *from, batch_visitor visit, void *context, fault *error);

/* Whether the source is within every limit of the protocol. */
bool import_check(source *from, fault *error);

static inline wire_text wire_text_from(const char *text) {
    return (wire_text){text, text ? strlen(text) : 0};
}

#endif
