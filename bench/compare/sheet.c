// The comparison as one picture: a row for each panel, with its frame, its error map and a crop.
#include "bench/compare/panel.h"

#include <cairo.h>
#include <math.h>

// In pixels of the sheet.
enum { MARGIN = 20, GAP = 8, LINE = 22, SMALL_LINE = 18, TEXT_WIDTH = 400 };
enum { CROP_CELL = 4 * CROP_SIDE, CELL_WIDTH = 320, CELL_HEIGHT = CROP_CELL };
enum {
    FRAME_X = MARGIN + TEXT_WIDTH + GAP,
    MAP_X = FRAME_X + CELL_WIDTH + GAP,
    CROP_X = MAP_X + CELL_WIDTH + GAP
};
enum { RIGHT = CROP_X + CROP_CELL, SHEET_WIDTH = RIGHT + MARGIN, ROW_HEIGHT = CELL_HEIGHT + GAP };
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

static void use_font(cairo_t *cairo, Font font) {
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, font.weight);
    cairo_set_font_size(cairo, font.size);
}

// One line, whose top is at `y`. What would pass `room` pixels loses its middle.
static void draw_text(cairo_t *cairo, Font font, double x, int y, int room, const char *text) {
    use_font(cairo, font);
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

// Breaks lines at spaces, down to `bottom`. Gives the top of the next line.
static int draw_paragraph(cairo_t *cairo, Font font, int x, int y, int bottom, int room, const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_autoptr(GString) line = g_string_new(NULL);
    use_font(cairo, font);
    for (char **word = words; *word; word++) {
        g_autofree char *longer = g_strconcat(line->str, *word, NULL);
        if (line->len && text_width(cairo, longer) > room && y + 2 * SMALL_LINE <= bottom) {
            draw_text(cairo, font, x, y, room, g_strchomp(line->str));
            g_string_truncate(line, 0);
            y += SMALL_LINE;
        }
        g_string_append_printf(line, "%s ", *word);
    }
    draw_text(cairo, font, x, y, room, g_strchomp(line->str));
    return y + SMALL_LINE;
}

// Spaced as error_colour spaces its colours.
static void draw_legend(cairo_t *cairo, int y, Rectangle crop) {
    enum { LEFT = MAP_X + GAP, WIDTH = CELL_WIDTH - 3 * GAP };
    const Words text =
        words("Each row has the frame, its FLIP error map, and the marked square at %d, %d, magnified. "
              "A shrunken map keeps the largest error under each of its pixels:",
              crop.x, crop.y);
    y = draw_paragraph(cairo, CAPTION, LEFT, y, y + CELL_HEIGHT, WIDTH, text.text) + 2 * GAP;
    uint8_t levels[WIDTH];
    for (int i = 0; i < WIDTH; i++)
        levels[i] = (uint8_t)lround(255 * pow(i / (WIDTH - 1.0), 2));
    Size bar = {WIDTH, LEGEND_HEIGHT};
    draw_pixels(cairo, LEFT, y, scale_map(levels, (Size){WIDTH, 1}, bar), bar);
    for (size_t i = 0; i < LEGEND_TICK_COUNT; i++) {
        const Words tick = words("%g", LEGEND_TICKS[i]);
        double x = LEFT + WIDTH * sqrt(LEGEND_TICKS[i]) - text_width(cairo, tick.text) / 2;
        draw_text(cairo, CAPTION, x, y + LEGEND_HEIGHT + (int)(i % 2) * SMALL_LINE, WIDTH, tick.text);
    }
}

static void draw_words(cairo_t *cairo, const Comparison *comparison, const Panel *panel, int y) {
    const int bottom = y + CELL_HEIGHT;
    draw_text(cairo, LABEL, MARGIN, y, TEXT_WIDTH,
              words("%s  ·  %s", panel->label, panel_time_text(panel).text).text);
    y += LINE + GAP / 2;
    if (panel == comparison->panels->pdata[0]) {
        y = draw_paragraph(cairo, CAPTION, MARGIN, y, bottom, TEXT_WIDTH,
                           words("%s %s", ERRORS_EXPLAINED, TIMES_EXPLAINED).text);
    } else {
        DifferenceText text = difference_text(panel->difference);
        draw_text(cairo, FIGURES, MARGIN, y, TEXT_WIDTH,
                  words("FLIP %s  ·  %s  ·  %s off", text.flip, text.psnr, text.off).text);
        y += LINE;
    }
    if (panel->note)
        draw_paragraph(cairo, NOTE, MARGIN, y, bottom, TEXT_WIDTH, panel->note);
}

static void draw_row(cairo_t *cairo, const Comparison *comparison, const Panel *panel, int y) {
    const Size frame = comparison_size(comparison), shown = fitted_size(frame), cell = {CROP_CELL, CROP_CELL};
    const Rectangle whole = {0, 0, frame.width, frame.height}, crop = common_crop(comparison);
    draw_words(cairo, comparison, panel, y);
    draw_pixels(cairo, FRAME_X, y, scale_frame(panel->rgba, frame, whole, shown), shown);
    mark_crop(cairo, FRAME_X, y, crop, frame);
    draw_pixels(cairo, CROP_X, y, scale_frame(panel->rgba, frame, crop, cell), cell);
    if (panel == comparison->panels->pdata[0]) {
        draw_legend(cairo, y, crop);
        return;
    }
    draw_pixels(cairo, MAP_X, y, scale_map(panel->map, frame, shown), shown);
    mark_crop(cairo, MAP_X, y, crop, frame);
}

static int heading_height(const Comparison *comparison) {
    return MARGIN + 2 * GAP + LINE * (2 + (int)comparison->left_out->len);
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
    int height = heading_height(comparison) + ROW_HEIGHT * (int)comparison->panels->len + MARGIN - GAP;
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
    for (guint i = 0; i < comparison->panels->len; i++)
        draw_row(cairo, comparison, comparison->panels->pdata[i],
                 heading_height(comparison) + ROW_HEIGHT * (int)i);
    cairo_status_t status = cairo_status(cairo);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_write_to_png_stream(sheet, write_bytes, stream);
    cairo_destroy(cairo);
    cairo_surface_destroy(sheet);
    return status == CAIRO_STATUS_SUCCESS ||
           trc_fail(error, TRC_ERROR_IO, "cannot draw the sheet: %s; try a page, with -o FILE.html",
                    cairo_status_to_string(status));
}
