/* The client's own thread. It decides when to send, and acts on each reply. */
#ifndef FRAMEWATCH_SENDER_H
#define FRAMEWATCH_SENDER_H

#include "client.h"

/* One block, for free(). Null if there is no memory. */
struct sender *fwi_sender_new(fw_client *fw);
/* The thread's body. It ends after fw_close. */
void fwi_sender_run(void *argument);

#endif
