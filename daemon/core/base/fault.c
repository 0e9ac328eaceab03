#include "fault.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(fault *error, fault_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = code;
    return false;
}

bool fail_within(fault *error, const char *format, ...) {
    fault inner = *error;
    char context[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    return fail(error, inner.code, "%s: %s", context, inner.message);
}

const char *fault_code_name(fault_code code) {
    static const char *const NAMES[] = {
        [FAULT_USAGE] = "usage",     [FAULT_INPUT] = "input",   [FAULT_NOT_FOUND] = "not_found",
        [FAULT_LIMIT] = "limit",     [FAULT_DENIED] = "denied", [FAULT_CONNECTION] = "connection",
        [FAULT_STORAGE] = "storage",
    };
    return NAMES[code];
}
