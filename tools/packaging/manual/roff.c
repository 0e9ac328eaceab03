#include "roff.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* roff would typeset these, and a command copied from the page would not run. */
void roff_text(const char *text) {
    static const char SPECIAL[] = "\\-'\"`~^";
    static const char *const ESCAPES[] = {"\\e",   "\\-",   "\\(aq", "\\(dq",
                                          "\\(ga", "\\(ti", "\\(ha"};
    for (; *text; text++) {
        const char *special = strchr(SPECIAL, *text);
        if (special) {
            fputs(ESCAPES[special - SPECIAL], stdout);
        } else {
            putchar(*text);
        }
    }
}

void roff_sentence(const char *text) {
    if (!text[0]) {
        return;
    }
    fputs("\\&", stdout);
    /* A name in code, or the first of a list of values, keeps its case. */
    if (islower((unsigned char)text[0]) &&
        text[strspn(text, "abcdefghijklmnopqrstuvwxyz")] == ' ') {
        putchar(toupper((unsigned char)*text++));
    }
    roff_text(text);
    puts(text[strlen(text) - 1] == '.' ? "" : ".");
}
