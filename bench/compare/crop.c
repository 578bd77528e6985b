// Finding and scaling parts of pictures.
#include "bench/compare/panel.h"

static void add_row(int64_t *columns, const uint8_t *map, Size size, int row, int sign) {
    const uint8_t *line = map + (size_t)row * (size_t)size.width;
    for (int x = 0; x < size.width; x++)
        columns[x] += sign * line[x] * line[x];
}

// Weighs the middle of the window twice, so that a small fault is framed rather than left in a corner.
static int64_t window_score(const int64_t *whole, const int64_t *middle, int x, int side) {
    return whole[x + side] - whole[x] + middle[x + side - side / 3] - middle[x + side / 3];
}

static void running_sums(const int64_t *columns, int width, int64_t *sums) {
    for (int x = 0; x < width; x++)
        sums[x + 1] = sums[x] + columns[x];
}

Rectangle worst_window(const uint8_t *map, Size size) {
    const int side = MIN(CROP_SIDE, MIN(size.width, size.height)), margin = side / 3;
    const size_t length = (size_t)size.width + 1;
    g_autofree int64_t *whole = g_new0(int64_t, length), *whole_sums = g_new0(int64_t, length);
    g_autofree int64_t *middle = g_new0(int64_t, length), *middle_sums = g_new0(int64_t, length);
    for (int y = 0; y < side - 1; y++)
        add_row(whole, map, size, y, 1);
    for (int y = margin; y < side - margin - 1; y++)
        add_row(middle, map, size, y, 1);
    Rectangle worst = {(size.width - side) / 2, (size.height - side) / 2, side, side};
    int64_t most = 0;
    for (int y = 0; y + side <= size.height; y++) {
        add_row(whole, map, size, y + side - 1, 1);
        add_row(middle, map, size, y + side - margin - 1, 1);
        running_sums(whole, size.width, whole_sums);
        running_sums(middle, size.width, middle_sums);
        for (int x = 0; x + side <= size.width; x++) {
            int64_t score = window_score(whole_sums, middle_sums, x, side);
            if (score > most) {
                most = score;
                worst = (Rectangle){x, y, side, side};
            }
        }
        add_row(whole, map, size, y, -1);
        add_row(middle, map, size, y + margin, -1);
    }
    return worst;
}

Rectangle common_crop(const Comparison *comparison) {
    const GPtrArray *panels = comparison->panels;
    const Panel *chosen = panels->pdata[panels->len - 1];
    for (guint i = 0; i < panels->len; i++) {
        const Panel *panel = panels->pdata[i];
        if (panel->path)
            return panel->worst;
        chosen = panel->grid == (int)trc_scene_number(comparison->scene, "grid") ? panel : chosen;
    }
    return chosen->worst;
}

// The pixels of `part` that make up pixel `index` of its copy of size `to`: at least one.
static Rectangle footprint(Rectangle part, Size to, size_t index) {
    int x = (int)(index % (size_t)to.width), y = (int)(index / (size_t)to.width);
    int left = x * part.width / to.width, top = y * part.height / to.height;
    return (Rectangle){part.x + left, part.y + top, MAX((x + 1) * part.width / to.width - left, 1),
                       MAX((y + 1) * part.height / to.height - top, 1)};
}

static size_t offset_in(Size size, Rectangle box, int index) {
    return (size_t)(box.y + index / box.width) * (size_t)size.width + (size_t)(box.x + index % box.width);
}

uint8_t *scale_frame(const uint8_t *rgba, Size from, Rectangle part, Size to) {
    uint8_t *scaled = g_malloc_n(size_area(to), 4);
    for (size_t i = 0; i < size_area(to); i++) {
        Rectangle box = footprint(part, to, i);
        int count = box.width * box.height, sums[4] = {0};
        for (int j = 0; j < count; j++)
            for (size_t channel = 0, at = 4 * offset_in(from, box, j); channel < 4; channel++)
                sums[channel] += rgba[at + channel];
        for (size_t channel = 0; channel < 4; channel++)
            scaled[4 * i + channel] = (uint8_t)((sums[channel] + count / 2) / MAX(count, 1));
    }
    return scaled;
}

uint8_t *scale_map(const uint8_t *map, Size from, Size to) {
    g_autofree uint8_t *largest = g_malloc0(size_area(to));
    for (size_t i = 0; i < size_area(to); i++) {
        Rectangle box = footprint((Rectangle){0, 0, from.width, from.height}, to, i);
        for (int j = 0; j < box.width * box.height; j++)
            largest[i] = MAX(largest[i], map[offset_in(from, box, j)]);
    }
    uint8_t *scaled = g_malloc_n(size_area(to), 4);
    paint_errors(largest, size_area(to), scaled);
    return scaled;
}
