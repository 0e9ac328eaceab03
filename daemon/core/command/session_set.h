/* The sessions that an operand names, for commands that list or change them. */
#ifndef FRAMEWATCH_SESSION_SET_H
#define FRAMEWATCH_SESSION_SET_H

#include "catalog.h"
#include "words.h"

typedef struct {
    source_info *infos; /* oldest first */
    size_t count;
} session_set;

typedef enum {
    SET_ANY,   /* every session that fits, which may be none */
    SET_NAMED, /* at least one: all that tags fit, and else the newest */
} set_rule;

/* A null spelling is every session. The set is empty after a failure. */
bool session_set_find(catalog *sources, const char *spelling, set_rule rule, session_set *set,
                      fault *error);
void session_set_free(session_set *set);

/* A session's tags as a nested object, and as "a=1,b=2". */
value tags_as_report(const source_info *info, report *parent);
void tags_as_text(const source_info *info, buffer *out);

/* Names a session's group by the tags in `names`, such as scene and device: appends
 * "scene=3,device=pixel7". A tag that it lacks has an empty value. */
void tags_name_group(const source_info *info, words names, buffer *out);
/* The same with only the values, for a table: "3, pixel7". */
void tags_label_group(const source_info *info, words names, buffer *out);

#endif
