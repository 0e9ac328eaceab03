/* Turns a decoded batch into the model's terms. Text from the game is made valid here. */
#ifndef FRAMEWATCH_INTAKE_H
#define FRAMEWATCH_INTAKE_H

#include "delivery.h"
#include "wire.h"

/* What every batch says about the game's unfinished frame. */
typedef struct {
    int64_t open_us;
    char open_phase[4 * WIRE_MAX_NAME_BYTES + 1]; /* each byte may need an escape */
    bool paused;
    bool loading;
    uint32_t connection; /* of a paused game; set by the caller */
} heartbeat;

heartbeat intake_heartbeat(const wire_batch *batch);
/* The result borrows nothing from the batch. */
delivery intake_delivery(const wire_batch *batch, bool imported);

#endif
