// The comparison as one picture: a row for each panel, with its frame, its error map and two crops.
#include "bench/compare/panel.h"

#include <cairo.h>
#include <math.h>

// In pixels of the sheet.
enum { MARGIN = 24, GAP = 10, LINE = 24, ROW_GAP = 14 };
enum { CELL_WIDTH = 480, CELL_HEIGHT = 270, CROP_CELL = 6 * CROP_SIDE };
enum { MAP_X = MARGIN + CELL_WIDTH + GAP, CROPS_X = MAP_X + CELL_WIDTH + GAP };
enum { RIGHT = CROPS_X + 2 * CROP_CELL + GAP, SHEET_WIDTH = RIGHT + MARGIN };
enum { LEGEND_HEIGHT = 14, INK = 0x1b2430, QUIET = 0x5b6675, WARNING = 0x9a5b00, MARK = 0x00e5ff };

typedef struct Font {
    double size;
    cairo_font_weight_t weight;
    unsigned colour; // 0xRRGGBB
} Font;

static const Font TITLE = {26, CAIRO_FONT_WEIGHT_BOLD, INK}, LABEL = {18, CAIRO_FONT_WEIGHT_BOLD, INK};
static const Font FIGURES = {16, CAIRO_FONT_WEIGHT_NORMAL, INK},
                  CAPTION = {14, CAIRO_FONT_WEIGHT_NORMAL, QUIET};
static const Font NOTE = {14, CAIRO_FONT_WEIGHT_NORMAL, WARNING};

static void set_colour(cairo_t *cairo, unsigned colour) {
    cairo_set_source_rgb(cairo, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0, (colour & 255) / 255.0);
}

static double text_width(cairo_t *cairo, const char *text) {
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, text, &extents);
    return extents.x_advance;
}

// One line, whose top is at `y`. What would pass `room` pixels loses its middle.
static void draw_text(cairo_t *cairo, Font font, double x, int y, int room, const char *text) {
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, font.weight);
    cairo_set_font_size(cairo, font.size);
    g_autofree char *shown = g_strdup(text);
    long length = g_utf8_strlen(text, -1);
    for (long kept = MIN(length / 2, room / 4); kept > 0 && text_width(cairo, shown) > room; kept--) {
        g_autofree char *head = g_utf8_substring(text, 0, kept);
        g_free(shown);
        shown = g_strconcat(head, "…", g_utf8_offset_to_pointer(text, length - kept), NULL);
    }
    set_colour(cairo, font.colour);
    cairo_move_to(cairo, x, y + 0.7 * LINE);
    cairo_show_text(cairo, shown);
}

// Frees `rgba`.
static void draw_pixels(cairo_t *cairo, int x, int y, uint8_t *rgba, Size size) {
    uint32_t *packed = (uint32_t *)(void *)rgba;
    for (size_t i = 0; i < size_area(size); i++)
        packed[i] = (uint32_t)(rgba[4 * i] << 16 | rgba[4 * i + 1] << 8 | rgba[4 * i + 2]);
    cairo_surface_t *picture = cairo_image_surface_create_for_data(rgba, CAIRO_FORMAT_RGB24, size.width,
                                                                   size.height, 4 * size.width);
    cairo_set_source_surface(cairo, picture, x, y);
    cairo_paint(cairo);
    cairo_surface_finish(picture);
    cairo_surface_destroy(picture);
    g_free(rgba);
}

static Size fitted_size(Size frame) {
    double scale = fmin((double)CELL_WIDTH / frame.width, (double)CELL_HEIGHT / frame.height);
    return (Size){(int)fmax(round(frame.width * scale), 1), (int)fmax(round(frame.height * scale), 1)};
}

static void mark_crop(cairo_t *cairo, int x, int y, Rectangle crop, Size frame) {
    Size shown = fitted_size(frame);
    double across = (double)shown.width / frame.width, down = (double)shown.height / frame.height;
    set_colour(cairo, MARK);
    cairo_set_line_width(cairo, 1);
    cairo_rectangle(cairo, x + floor(crop.x * across) - 0.5, y + floor(crop.y * down) - 0.5,
                    ceil(crop.width * across) + 1, ceil(crop.height * down) + 1);
    cairo_stroke(cairo);
}

// Spaced as error_colour spaces its colours.
static void draw_legend(cairo_t *cairo, int y) {
    static const char *const LINES[] = {
        ERRORS_EXPLAINED, TIMES_EXPLAINED,
        "Each row: the frame, its FLIP error map, and a magnified crop from the marked square, where it "
        "differs most.",
        "A shrunken map keeps the largest error under each of its pixels:"};
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++, y += LINE)
        draw_text(cairo, CAPTION, MAP_X + GAP, y, RIGHT - MAP_X, LINES[i]);
    uint8_t levels[CELL_WIDTH];
    for (int i = 0; i < CELL_WIDTH; i++)
        levels[i] = (uint8_t)lround(255 * pow(i / (CELL_WIDTH - 1.0), 2));
    Size bar = {CELL_WIDTH, LEGEND_HEIGHT};
    draw_pixels(cairo, MAP_X + GAP, y + GAP / 2, scale_map(levels, (Size){CELL_WIDTH, 1}, bar), bar);
    for (size_t i = 0; i < LEGEND_TICK_COUNT; i++) {
        g_autofree char *tick = g_strdup_printf("%g", LEGEND_TICKS[i]);
        double x = MAP_X + GAP + CELL_WIDTH * sqrt(LEGEND_TICKS[i]);
        draw_text(cairo, CAPTION, x - text_width(cairo, tick) / 2, y + GAP / 2 + LEGEND_HEIGHT, CELL_WIDTH,
                  tick);
    }
}

static void draw_errors(cairo_t *cairo, const Comparison *comparison, const Panel *panel, int y) {
    Size frame = comparison_size(comparison), shown = fitted_size(frame), crop = {CROP_CELL, CROP_CELL};
    draw_pixels(cairo, MAP_X, y, scale_map(panel->map, frame, shown), shown);
    mark_crop(cairo, MARGIN, y, panel->worst, frame);
    mark_crop(cairo, MAP_X, y, panel->worst, frame);
    const Panel *pair[] = {panel_reference(comparison, panel), panel};
    for (int i = 0; i < 2; i++) {
        int x = CROPS_X + i * (CROP_CELL + GAP);
        draw_text(cairo, CAPTION, x, y - LINE, CROP_CELL,
                  i ? panel->label
                    : words("%s at %d, %d", pair[0]->label, panel->worst.x, panel->worst.y).text);
        draw_pixels(cairo, x, y, scale_frame(pair[i]->rgba, frame, panel->worst, crop), crop);
    }
}

static int row_height(const Panel *panel) {
    return ROW_GAP + LINE * (panel->note ? 2 : 1) + CELL_HEIGHT;
}

static void draw_row(cairo_t *cairo, const Comparison *comparison, const Panel *panel, int top) {
    int y = top + ROW_GAP, pictures_y = top + row_height(panel) - CELL_HEIGHT;
    g_autofree char *label = g_strdup_printf("%s  ·  %s", panel->label, panel_time_text(panel).text);
    draw_text(cairo, LABEL, MARGIN, y, CELL_WIDTH, label);
    if (panel->note)
        draw_text(cairo, NOTE, MARGIN, y + LINE, CROPS_X - GAP - MARGIN, panel->note);
    Size frame = comparison_size(comparison), shown = fitted_size(frame);
    Rectangle whole = {0, 0, frame.width, frame.height};
    draw_pixels(cairo, MARGIN, pictures_y, scale_frame(panel->rgba, frame, whole, shown), shown);
    if (panel == comparison->panels->pdata[0]) {
        draw_legend(cairo, pictures_y);
        return;
    }
    DifferenceText text = difference_text(panel->difference);
    draw_text(cairo, FIGURES, MAP_X, y, CELL_WIDTH,
              words("FLIP %s  ·  PSNR %s  ·  %s off", text.flip, text.psnr, text.off).text);
    draw_errors(cairo, comparison, panel, pictures_y);
}

static int heading_height(const Comparison *comparison) {
    return MARGIN + GAP + LINE * (2 + (int)comparison->left_out->len);
}

static void draw_heading(cairo_t *cairo, const Comparison *comparison) {
    draw_text(cairo, TITLE, MARGIN, MARGIN, RIGHT - MARGIN, comparison_title(comparison).text);
    int y = MARGIN + GAP + LINE;
    draw_text(cairo, CAPTION, MARGIN, y, RIGHT - MARGIN, comparison_subtitle(comparison).text);
    for (guint i = 0; i < comparison->left_out->len; i++)
        draw_text(cairo, NOTE, MARGIN, y += LINE, RIGHT - MARGIN, comparison->left_out->pdata[i]);
}

// A write error shows when the stream is committed.
static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned size) {
    fwrite(bytes, 1, size, stream);
    return CAIRO_STATUS_SUCCESS;
}

bool write_sheet(const Comparison *comparison, FILE *stream, trc_error *error) {
    int height = heading_height(comparison) + MARGIN;
    for (guint i = 0; i < comparison->panels->len; i++)
        height += row_height(comparison->panels->pdata[i]);
    cairo_surface_t *sheet = cairo_image_surface_create(CAIRO_FORMAT_RGB24, SHEET_WIDTH, height);
    cairo_t *cairo = cairo_create(sheet);
    // A saved picture cannot know the order of a screen's subpixels.
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(cairo, options);
    cairo_font_options_destroy(options);
    set_colour(cairo, 0xffffff);
    cairo_paint(cairo);
    draw_heading(cairo, comparison);
    int y = heading_height(comparison);
    for (guint i = 0; i < comparison->panels->len; i++) {
        draw_row(cairo, comparison, comparison->panels->pdata[i], y);
        y += row_height(comparison->panels->pdata[i]);
    }
    cairo_status_t status = cairo_status(cairo);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_write_to_png_stream(sheet, write_bytes, stream);
    cairo_destroy(cairo);
    cairo_surface_destroy(sheet);
    return status == CAIRO_STATUS_SUCCESS ||
           trc_fail(error, TRC_ERROR_IO, "cannot draw the sheet: %s; try a page, with -o FILE.html",
                    cairo_status_to_string(status));
}
