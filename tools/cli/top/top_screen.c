#include "top_screen.h"

#include "alloc.h"
#include "os_terminal.h"
#include "terminal.h"

#include <curses.h>
#include <string.h>

enum {
    KEY_WAIT_MS = 50,
    /* Long enough for an arrow key's bytes to arrive together over SSH. */
    ESCAPE_WAIT_MS = 100,
    ESCAPE = 27,
};

/* ncurses has one screen to a process. */
static SCREEN *screen;
static text_style style;

bool screen_open(fault *error) {
    if (!os_is_terminal(stdin) || !os_terminal_is_capable(stdout)) {
        return fail(
            error, FAULT_USAGE,
            "top needs a terminal. In a script, use 'sessions --show fps,p99_ms --window'.");
    }
    screen = newterm(NULL, stdout, stdin);
    if (!screen) {
        return fail(error, FAULT_USAGE, "the terminal %s is not known here. Try TERM=xterm.",
                    quote(getenv("TERM")).text);
    }
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, true);
    timeout(KEY_WAIT_MS);
    set_escdelay(ESCAPE_WAIT_MS);
    style = terminal_style(stdout);
    style.colour =
        style.colour && has_colors() && start_color() == OK && use_default_colors() == OK;
    if (style.colour) {
        init_pair(TONE_GOOD, COLOR_GREEN, -1);
        init_pair(TONE_WARNING, COLOR_YELLOW, -1);
        init_pair(TONE_BAD, COLOR_RED, -1);
    }
    return true;
}

void screen_close(void) {
    endwin();
    delscreen(screen);
}

int screen_width(void) {
    return COLS;
}

int screen_height(void) {
    return LINES;
}

int screen_key(void) {
    static const int MEANINGS[][2] = {
        {ERR, PRESSED_NOTHING},
        {KEY_UP, PRESSED_UP},
        {'k', PRESSED_UP},
        {KEY_DOWN, PRESSED_DOWN},
        {'j', PRESSED_DOWN},
        {KEY_HOME, PRESSED_HOME},
        {KEY_PPAGE, PRESSED_PAGE_UP},
        {KEY_NPAGE, PRESSED_PAGE_DOWN},
        {KEY_END, PRESSED_END},
        {'\n', PRESSED_ENTER},
        {KEY_ENTER, PRESSED_ENTER},
        {KEY_RIGHT, PRESSED_ENTER},
        {ESCAPE, PRESSED_BACK},
        {KEY_BACKSPACE, PRESSED_BACK},
        {KEY_LEFT, PRESSED_BACK},
    };
    int key = getch();
    for (size_t i = 0; i < COUNT_OF(MEANINGS); i++) {
        if (MEANINGS[i][0] == key) {
            return MEANINGS[i][1];
        }
    }
    return key;
}

void screen_erase(void) {
    erase();
}

void screen_show(void) {
    refresh();
}

static attr_t attributes_of(const cursor *at, tone shade) {
    if (at->is_selected) {
        return A_REVERSE;
    }
    if (shade < TONE_GOOD) {
        return shade == TONE_STRONG ? A_BOLD : shade == TONE_FAINT ? A_DIM : A_NORMAL;
    }
    return style.colour ? COLOR_PAIR(shade) : A_NORMAL;
}

/* Takes the first character off printable text. */
static phrase take_character(const char **text) {
    int size = 1;
    while (((*text)[size] & 0xc0) == 0x80) {
        size++;
    }
    *text += size;
    return size > 1 && !style.unicode ? phrase_of("?") : phrase_of("%.*s", size, *text - size);
}

void screen_write(cursor *at, tone shade, const char *text) {
    buffer printable = {0};
    text_add_printable(&printable, text);
    attrset((int)attributes_of(at, shade));
    for (const char *rest = buffer_text(&printable); *rest;) {
        phrase character = take_character(&rest);
        int width = (int)text_width(character.text);
        if (at->x + width > at->right) {
            break;
        }
        mvaddstr(at->y, at->x, character.text);
        at->x += width;
    }
    buffer_free(&printable);
}

static void pad_to(cursor *at, int x) {
    while (at->x < x && at->x < at->right) {
        screen_write(at, TONE_PLAIN, " ");
    }
}

void screen_cell(cursor *at, tone shade, int width, const char *text) {
    int end = at->x + abs(width), right = at->right, needed = (int)text_width(text);
    bool is_cut = needed > abs(width);
    pad_to(at, width > 0 ? end - needed : 0);
    at->right = end - is_cut < right ? end - is_cut : right;
    screen_write(at, shade, text);
    at->right = right;
    screen_write(at, shade, !is_cut ? "" : style.unicode ? "…" : "~");
    pad_to(at, end + 1);
}

void screen_next_line(cursor *at) {
    at->y++;
    at->x = at->left;
}

static void write_chart(pen *self, tone shade, const char *text) {
    if (strcmp(text, "\n") == 0) {
        screen_next_line((cursor *)self);
    } else {
        screen_write((cursor *)self, shade, text);
    }
}

cursor screen_at(int y, int left, int width) {
    return (cursor){{write_chart, style.unicode},
                    .y = y,
                    .x = left,
                    .left = left,
                    .right = left + width < COLS ? left + width : COLS};
}
