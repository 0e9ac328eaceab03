/* Notes on what a range's frames cannot show, and on what would show it. */
#ifndef FRAMEWATCH_BLIND_SPOTS_H
#define FRAMEWATCH_BLIND_SPOTS_H

#include "causes.h"
#include "dialect.h"
#include "report.h"

void blind_spots_note(const causes *study, const dialect *speak, report *out);

#endif
