/* What to do about a finding. Each piece of advice rests on a piece of its evidence, and where
 * there is none, the advice is what to record next. */
#ifndef FRAMEWATCH_REMEDY_H
#define FRAMEWATCH_REMEDY_H

#include "dialect.h"
#include "findings.h"

void remedy_say(const causes *study, const finding *found, const dialect *speak, buffer *out);

#endif
