/* A function's name as its programmer would search for it. */
#ifndef FRAMEWATCH_FUNCTION_NAME_H
#define FRAMEWATCH_FUNCTION_NAME_H

#include "buffer.h"

/* Whether it is a symbol of C++ or Rust. */
bool function_name_is_mangled(const char *symbol);
/* Appends it demangled, with no parameters, and with nothing that a compiler or linker added:
 * "_ZN2ai4planEi.cold" becomes "ai::plan". */
void function_name_add(buffer *out, const char *symbol);

#endif
