/* A diagnosis as a report: the signs, the pattern, and each finding with its evidence and remedy.
 */
#ifndef FRAMEWATCH_DIAGNOSIS_REPORT_H
#define FRAMEWATCH_DIAGNOSIS_REPORT_H

#include "causes.h"
#include "report.h"
#include "source.h"

/* With too few frames to judge, the report's status is EXIT_INCONCLUSIVE. */
void diagnosis_describe(const causes *study, source *from, report *out);

#endif
