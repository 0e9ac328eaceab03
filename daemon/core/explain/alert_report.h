/* An alert in words and as a report: the same for `alerts`, the log, followers and commands. */
#ifndef FRAMEWATCH_ALERT_REPORT_H
#define FRAMEWATCH_ALERT_REPORT_H

#include "alert.h"
#include "causes.h"
#include "report.h"

/* Sets the alert's diagnosis from a study of its session's frames. */
void alert_diagnose(alert *self, const causes *study);
/* Adds to a hang's message where the thread is, if the alert has its samples. */
void alert_tell_stack(alert *self);

/* Appends one line, with no line break, on its latest change. Names in it are not yet printable. */
void alert_say(const alert *self, buffer *out);
/* All of it. In JSON this is also a row of alert_table(). */
void alert_describe(const alert *self, report *out);

table *alert_table(report *out);
void alert_add_row(table *rows, const alert *self);

#endif
