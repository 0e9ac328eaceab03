/* /metrics, in Prometheus's text format. docs/servers.md lists the metrics. */
#ifndef FRAMEWATCH_EXPOSITION_H
#define FRAMEWATCH_EXPOSITION_H

#include "service.h"

/* May block on the disk. */
void exposition_write(service *daemon, buffer *out);

#endif
