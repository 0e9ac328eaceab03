/* A diagnosis as a report: the pattern, the cause, the evidence in figures and the remedy. */
#ifndef FRAMEWATCH_DIAGNOSIS_REPORT_H
#define FRAMEWATCH_DIAGNOSIS_REPORT_H

#include "causes.h"
#include "report.h"

/* With too few frames to judge, the report's status is EXIT_INCONCLUSIVE. */
void diagnosis_describe(const causes *study, report *out);

/* Notes what these frames cannot show, and the call that would show it. */
void diagnosis_note_blind_spots(const causes *study, report *out);

#endif
