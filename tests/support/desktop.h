// A private X server, with real input and a screen to look at. Whatever goes wrong in here fails the test.
#pragma once

#include "support/program.h"

#include <stdint.h>

enum { SCREEN_WIDTH = 1200, SCREEN_HEIGHT = 800 };

typedef struct Desktop Desktop;

// Whether Xvfb, xdotool and the source of a German locale are installed.
bool desktop_is_available(void);

Desktop *desktop_start(void);
void desktop_stop(Desktop *desktop);

// Puts the program's later runs on this display, in a locale with a decimal comma.
void desktop_admit(const Desktop *desktop, Program *program);

// Runs xdotool with these words. Returns whether it succeeded, as `search` does only if it finds a window.
bool desktop_try(const Desktop *desktop, const char *words);
void desktop_do(const Desktop *desktop, const char *format, ...) G_GNUC_PRINTF(2, 3);

// 0xRRGGBB, as the screen is now.
uint32_t desktop_pixel(const Desktop *desktop, int x, int y);

// Waits until `condition` holds. The limit only ends a test that would otherwise hang.
#define AWAIT(condition)                                                                                     \
    for (gint64 began = g_get_monotonic_time(); !(condition);)                                               \
    desktop_wait(began, #condition)
void desktop_wait(gint64 began, const char *awaited);
