/* Who may send frames, and who may read them. The two never share a token. */
#ifndef FRAMEWATCH_ACCESS_H
#define FRAMEWATCH_ACCESS_H

#include "listen_url.h"
#include "settings.h"
#include "token.h"

typedef struct {
    token game;    /* if set, every batch must carry it */
    token console; /* if set, HTTP and a console on TCP must be given it */
    token import;  /* made at each start, and told only to the console; marks a session an import */
} access_tokens;

/* Reads or makes the tokens, and refuses settings that would let a stranger in by accident.
 * The data folder must exist. */
bool access_prepare(const settings *chosen, access_tokens *tokens, fault *error);

/* For --lan: appends the URLs, with the token, by which other devices reach this listener. */
void access_add_lan_urls(const listen_url *url, const access_tokens *tokens, buffer *out);

#endif
