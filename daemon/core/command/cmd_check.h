/* The part of `check` with which `run` checks what it records. */
#ifndef FRAMEWATCH_CMD_CHECK_H
#define FRAMEWATCH_CMD_CHECK_H

#include "query.h"
#include "rule.h"

/* Checks the first operand against `rules`, to which it adds the other operands. */
bool check_operands_and(rule_list *rules, const invocation *call, catalog *sources, report *out,
                        fault *error);

#endif
