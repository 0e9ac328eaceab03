/* A client's options, with the environment and the defaults filled in. */
#ifndef FRAMEWATCH_CLIENT_SETTINGS_H
#define FRAMEWATCH_CLIENT_SETTINGS_H

#include "framewatch.h"
#include "platform.h"
#include "wire_limits.h"

typedef struct {
    char app[WIRE_MAX_NAME_BYTES + 1];
    char build[WIRE_MAX_TEXT_BYTES + 1];
    char host[WIRE_MAX_TEXT_BYTES + 1];
    char token[WIRE_MAX_TEXT_BYTES + 1];
    char *url;     /* without its query, so it is safe to log */
    char *ca_file; /* empty for the system's bundle */
    fw_log_callback log;
    void *log_user;
    uint32_t window_frames;
    uint32_t close_timeout_ms; /* 0 if the game chose none */
    size_t ring_words;         /* a power of two */
} client_settings;

/* Also sets the target and the environment's tags. False if there is no memory. */
bool fwi_settings_read(fw_client *fw, const fw_options *given, size_t size);
void fwi_settings_free(client_settings *settings);

static inline uint64_t close_timeout_ns(const client_settings *settings) {
    return settings->close_timeout_ms ? settings->close_timeout_ms * NS_PER_MS : 2 * NS_PER_S;
}

#endif
