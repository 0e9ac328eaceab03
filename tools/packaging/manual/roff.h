/* Writes plain text to standard output so that roff shows it as it is. */
#ifndef FRAMEWATCH_ROFF_H
#define FRAMEWATCH_ROFF_H

/* Within a line that has already begun. */
void roff_text(const char *text);
/* A whole line, with a capital and a full stop. Nothing for empty text. */
void roff_sentence(const char *text);

#endif
