/* Reads the text of a script's stack, as fw_script_stack describes it. */
#ifndef FRAMEWATCH_SCRIPT_STACK_H
#define FRAMEWATCH_SCRIPT_STACK_H

#include "stack_store.h"

/* Sets the sample's calls and depth, and adds new functions to the store. It writes over `text`.
 * False if some function found no room, and so goes unnamed. */
bool fwi_script_stack_read(stack_store *store, char *text, kept_sample *sample);

#endif
