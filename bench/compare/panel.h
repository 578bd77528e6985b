// One frame by several methods: what `compare` works out, and what its sheet and page show.
#pragma once

#include "bench/compare/image.h"
#include "bench/report/table.h"

typedef struct Rectangle {
    int x, y, width, height;
} Rectangle;

typedef struct Panel {
    char *label;      // UTF-8: "raster 384", or a file's name
    char *note;       // NULL, or what to know before trusting its figures
    const char *path; // of a --with image; NULL for a panel that is drawn here
    trc_png *png;     // that image
    trc_method method;
    int grid;       // 0 for a method that has none
    double seconds; // the device's median time for the frame
    uint8_t *rgba, *map;
    trc_difference difference;
    Rectangle worst; // where the error is greatest
} Panel;

typedef struct TimeSpan {
    double from, to; // s
} TimeSpan;

// Lists that are empty leave the choice to `compare`.
typedef struct ComparisonRequest {
    const GArray *methods, *grids; // of int
    const char *const *images;     // ended by NULL
    bool chose_size, chose_samples;
} ComparisonRequest;

typedef struct Comparison {
    trc_scene *scene;
    trc_frame frame;
    bool chose_methods; // otherwise, one that cannot run here is left out
    bool chose_samples;
    GPtrArray *panels;   // the first is `walk`, which the others are judged against
    GPtrArray *left_out; // a sentence for each such method
    GPtrArray *remarks;  // and for each change to an image's pixels
    Panel *fine;         // with a shader, its panel at a very fine grid
    bool two_seas;       // whether that is not the sea which the other methods draw
    TimeSpan span;       // in which to find the first image's time; empty for none
    trc_device_info device;
} Comparison;

// Given its `scene`, which it then owns, and its `frame`, settles the panels and refuses whatever can be
// refused without a device.
bool comparison_plan(Comparison *comparison, const ComparisonRequest *request, trc_error *error);
void comparison_clear(Comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

// Draws, times and judges them, telling `progress` the share done. `device` is as for trc_renderer_open.
bool comparison_draw(Comparison *comparison, const char *device,
                     void (*progress)(void *user, double share_done), void *user, trc_error *error);

Size comparison_size(const Comparison *comparison);

// "ocean at 47 s", a line on the frame and the device, and "1.25 ms".
Words comparison_title(const Comparison *comparison);
Words comparison_subtitle(const Comparison *comparison);
Words panel_time_text(const Panel *panel);

// The panel that `panel` is judged against.
const Panel *panel_reference(const Comparison *comparison, const Panel *panel);

// Notes on the shader's panels what they are judged against, and whether it draws the scene's sea.
bool explain_shader(Comparison *comparison, trc_renderer *renderer, trc_error *error);

// Sets the frame's time to that, within the span, at which the sea is most like the capture.
bool find_moment(Comparison *comparison, const Panel *capture, trc_renderer *renderer, trc_error *error);

// Puts a sentence before the panel's note.
void panel_add_note(Panel *panel, const char *note);

// Dashes for the reference.
DifferenceText panel_difference_text(const Comparison *comparison, const Panel *panel);

enum { CROP_SIDE = 45 }; // pixels of the frame

// The square, no larger than the picture, with the greatest sum of squared errors.
Rectangle worst_window(const uint8_t *map, Size size);

// The one that every row of the sheet shows: that of the first image, or else of the scene's own grid, or
// else of the last panel.
Rectangle common_crop(const Comparison *comparison);

// Each makes RGBA pixels of size `to`, which the caller frees, from a picture of size `from`. Enlarging keeps
// pixels sharp. Shrinking averages a frame, but keeps a map's largest errors, or thin ones would vanish.
uint8_t *scale_frame(const uint8_t *rgba, Size from, Rectangle part, Size to);
uint8_t *scale_map(const uint8_t *map, Size from, Size to);

enum { LEGEND_TICK_COUNT = 7 };
extern const double LEGEND_TICKS[LEGEND_TICK_COUNT]; // FLIP errors
extern const char ERRORS_EXPLAINED[], TIMES_EXPLAINED[];
extern const char WIPE_STYLE[], WIPE_SCRIPT[];

// Each writes the whole file.
bool write_sheet(const Comparison *comparison, FILE *stream, trc_error *error);
bool write_page(const Comparison *comparison, FILE *stream, trc_error *error);
