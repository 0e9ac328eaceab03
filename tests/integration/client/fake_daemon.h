/* A daemon in a thread of the test, which keeps what it is sent and can be made to misbehave. It
 * speaks over a plain socket, so any nng in the process is the client's. */
#ifndef FRAMEWATCH_FAKE_DAEMON_H
#define FRAMEWATCH_FAKE_DAEMON_H

#include "harness.h"
#include "wire.h"

typedef enum {
    FAKE_SERVES,
    FAKE_FROZEN,   /* reads, and never replies */
    FAKE_SLOW,     /* replies after the client's next batch was due */
    FAKE_NONSENSE, /* replies with noise, damaged replies and broken framing */
    FAKE_FULL,     /* asks for a retry */
    FAKE_REFUSES,
    FAKE_FORGETFUL, /* stores each batch, and hangs up before every second reply */
    FAKE_RUDE,      /* stores each batch, and hangs up before every reply */
    FAKE_HANGS_UP,  /* in the handshake */
} fake_mood;

/* What it has heard, beside the frames. */
typedef struct {
    int connections;
    int batches;
    int metas;
    int64_t frames; /* distinct ones */
    int64_t next;
    int64_t dropped;
    int64_t open_us;
    char open_phase[WIRE_MAX_NAME_BYTES + 1];
    char token[WIRE_MAX_TEXT_BYTES + 1];
    bool paused;
    bool loading;
    bool bye;
    char meta[4096]; /* the latest, as "app=game build= fps=0 window=0 tag:a=b role:draw=gpu " */
    char markers[65536];                   /* as "3:text 7:text " */
    char fault[WIRE_MAX_REASON_BYTES + 1]; /* the first breach of the protocol */
} fake_record;

typedef struct fake_daemon fake_daemon;

/* It does not listen until it is started. */
fake_daemon *fake_new(void);
void fake_start(fake_daemon *fake);
/* Fails the test if the client broke the protocol. */
void fake_free(fake_daemon *fake);
const char *fake_url(const fake_daemon *fake);

void fake_set_mood(fake_daemon *fake, fake_mood mood);
void fake_set_interval(fake_daemon *fake, int64_t interval_ms);
/* As after a restart with a lost database: it asks for the metadata again. */
void fake_forget_session(fake_daemon *fake);

/* Is called on the fake's thread with each batch that it stores, and the first frame that is new.
 */
typedef void fake_observer(const wire_batch *batch, int64_t first_new);
void fake_observe(fake_daemon *fake, fake_observer *observer);

/* A copy, which lasts until the next call. */
const fake_record *fake_heard(fake_daemon *fake);
/* By a column's key or name, or "frame_us". NaN if unknown. */
double fake_value(fake_daemon *fake, const char *column, int64_t frame);
/* The frame's section, with a * before a loading one. */
const char *fake_section(fake_daemon *fake, int64_t frame);

/* What this process has allocated, at a moment when the fake is decoding nothing. */
size_t fake_process_heap_bytes(fake_daemon *fake);

#endif
