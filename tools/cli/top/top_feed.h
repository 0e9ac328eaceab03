/* The daemon's latest answers to the commands that are on the screen. A thread of its own does the
 * asking, so a daemon that is slow, frozen or gone never holds up a key. */
#ifndef FRAMEWATCH_TOP_FEED_H
#define FRAMEWATCH_TOP_FEED_H

#include "console_client.h"

typedef struct top_feed top_feed;

/* For an answer that may change at any time. */
#define ALWAYS_CHANGING (-1)

/* Null if no thread can start. */
top_feed *feed_open(const console_client *console, fault *error);
/* Does not wait for the daemon. */
void feed_close(top_feed *self);

/* Whether an answer or a failure has come since the last drawing. */
bool feed_has_news(top_feed *self);

/* These enclose one drawing. What it did not ask for is forgotten. */
void feed_begin(top_feed *self);
void feed_end(top_feed *self);

/* The last answer to `line`, lent until feed_end(), or null while there is none. An answer in text
 * is a JSON string, and a refusal is {"refusal": MESSAGE}. The daemon is asked again only once
 * `version` differs. */
json_t *feed_answer(top_feed *self, const char *line, double version);
/* Why the answers are out of date, or null. Lent likewise. */
const char *feed_trouble(const top_feed *self);

#endif
