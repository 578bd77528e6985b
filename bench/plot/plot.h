// Plots as SVG, drawn by the gnuplot program. Any text is safe: none of it reaches gnuplot.
#pragma once

#include "trochoid/base.h"

#include <glib.h>

typedef enum PlotAxisKind {
    AXIS_SECONDS,
    AXIS_ERROR, // 0 has a mark of its own at the foot
    AXIS_STEPS, // marked where the points are, with their labels
} PlotAxisKind;

typedef struct PlotAxis {
    const char *label;
    PlotAxisKind kind;
} PlotAxis;

typedef enum PlotStroke {
    STROKE_SOLID,
    STROKE_DASHED,
    STROKE_LEVEL,   // straight across, at the height of its one point
    STROKE_FRONTIER // a broad staircase under the others
} PlotStroke;

typedef struct Plot Plot;

// Both axes are logarithmic. Every text is copied.
Plot *plot_new_lines(const char *title, const char *subtitle, PlotAxis x, PlotAxis y);
// `colour` is 0xRRGGBB.
void plot_add_series(Plot *plot, const char *name, unsigned colour, PlotStroke stroke);
// To the last series. `label` marks an AXIS_STEPS, and otherwise stands beside the point.
void plot_add_point(Plot *plot, double x, double y, const char *label);

// Level bars from 0, top to bottom, each with a name before it and two lines of text after it.
Plot *plot_new_bars(const char *title, const char *subtitle);
void plot_add_bar(Plot *plot, const char *name, unsigned colour, double length, const char *value,
                  const char *remark);

void plot_free(Plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plot, plot_free)

const char *plot_title(const Plot *plot);

// One <svg> element, good as a file or inside a page. It has no ids. The caller frees it.
char *plot_svg(const Plot *plot, trc_error *error);
