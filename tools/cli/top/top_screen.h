/* The full screen of `top`, on ncurses. Whatever is written is made printable, and cut to fit. */
#ifndef FRAMEWATCH_TOP_SCREEN_H
#define FRAMEWATCH_TOP_SCREEN_H

#include "chart.h"
#include "fault.h"

/* Other keys are their characters. */
enum {
    PRESSED_NOTHING = -1,
    PRESSED_UP = 0x1000,
    PRESSED_DOWN,
    PRESSED_PAGE_UP,
    PRESSED_PAGE_DOWN,
    PRESSED_HOME,
    PRESSED_END,
    PRESSED_ENTER,
    PRESSED_BACK,
};

/* A place to write. A new line starts at `left`, and nothing reaches `right`. */
typedef struct {
    pen pen;
    int y, x;
    int left, right;
    bool is_selected;
} cursor;

bool screen_open(fault *error);
void screen_close(void);
int screen_width(void);
int screen_height(void);
/* Waits a moment at most. A resize counts as a key. */
int screen_key(void);
void screen_erase(void);
void screen_show(void);

cursor screen_at(int y, int left, int width);
void screen_write(cursor *at, tone shade, const char *text);
/* Fills `width` columns, and a gap after them. A negative width aligns to the left. */
void screen_cell(cursor *at, tone shade, int width, const char *text);
void screen_next_line(cursor *at);

#endif
