// A gnuplot script whose texts are kept out of it. gnuplot would run a backquoted word, and escapes SVG only
// in part, so it lays out a stand-in of the same length, which is then replaced.
#pragma once

#include "trochoid/base.h"

#include <glib.h>

typedef struct PlotScript {
    GString *commands;
    GPtrArray *texts;
} PlotScript;

PlotScript script_new(void);
void script_clear(PlotScript *script);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlotScript, script_clear)

// Appends `format`, in which {d} takes an int, {g} a double, {c} a colour and {s} any text.
void script_add(PlotScript *script, const char *format, ...);

// The SVG, which screen readers call `title`. The caller frees it.
char *script_run(const PlotScript *script, const char *title, trc_error *error);
