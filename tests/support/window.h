// `trochoid view` on a private desktop, as a user sees and works it.
#pragma once

#include "support/desktop.h"
#include "support/picture.h"

enum { STAGE_WIDTH = 720, STAGE_HEIGHT = 360 };

typedef struct Window {
    const Desktop *desktop;
    Program *program; // its folder holds what the window prints, as "out" and "err", and plays, as "heard"
    GSubprocess *process;
    trc_renderer *renderer; // on the window's device
    int left, top;          // of the picture on the screen
} Window;

// A cmocka fixture whose state is a Window, in a group whose state is a Desktop.
int window_setup(void **state);
int window_teardown(void **state);
#define WINDOW_TEST(test) cmocka_unit_test_setup_teardown(test, window_setup, window_teardown)

// Starts it paused, and gives it the keys. `words` follow `view`.
void window_start(Window *window, const char *words);
// The same, and waits until the left of the picture is the shot's.
void window_open(Window *window, const char *words, const Shot *shot);
bool window_has_ended(const Window *window);

// Whether that part of the picture on the screen is exactly that part of `rgba`.
typedef struct Region {
    int x, y, width, height;
} Region;
#define WHOLE_STAGE ((Region){0, 0, STAGE_WIDTH, STAGE_HEIGHT})
bool window_shows(const Window *window, const uint8_t *rgba, Region region);
void window_await_shot(const Window *window, const Shot *shot);

// Places are pixels from the picture's top left corner.
void window_drag(const Window *window, int button, int x, int y, int to_x, int to_y);
// Drags that slider, counted from 0, to its right end.
void window_push_slider(const Window *window, int index);
// Presses the keys that bring up a file chooser, and types the name.
void window_choose(const Window *window, const char *keys, const char *name);
// The same, and waits until the file is saved or refused.
void window_save(const Window *window, const char *keys, const char *name);
// The same for a file that exists, agreeing to replace it.
void window_replace(const Window *window, const char *keys, const char *name);
// The words after "trochoid" in the command that Ctrl+C copies. The caller frees them.
char *window_command(const Window *window);
bool window_said(const Window *window, const char *text); // on standard error
