// The light that reaches the sea from above, and how directions toward it are drawn.
#ifndef PATH_ENVIRONMENT_H
#define PATH_ENVIRONMENT_H

#include "looks/clouds.h"
#include "looks/sky.h"
#include "path/sampler.h"
#include "shared/path_data.h"
#include "util/srgb.h"

// Whether daylight has the clouds of the scene. They cast no shadow.
#ifndef CLOUDS
#define CLOUDS 0
#endif

// atan2, in turns, to within 2e-6.
FN float turns_of(float y, float x) {
    float t = min_f(abs_f(x), abs_f(y)) * fast_rcp(max_f(max_f(abs_f(x), abs_f(y)), 1e-20f)), tt = t * t;
    float angle =
        t * (0.9998660f + tt * (-0.3302995f + tt * (0.1801410f + tt * (-0.0851330f + tt * 0.0208351f))));
    angle = (abs_f(y) > abs_f(x) ? 0.5f * PI - angle : angle) * (0.5f / PI);
    angle = x < 0.0f ? 0.5f - angle : angle;
    return y < 0.0f ? -angle : angle;
}

// Where a unit direction lies on a lat-long map: across and down, from 0 to 1.
FN V2 map_place(Sky sky, V3 direction) {
    float across = turns_of(direction.x, direction.z) + 0.5f - sky.turn;
    return v2(across - floor_f(across), 2.0f * turns_of(length2(level_part(direction)), direction.y));
}

FN V3 map_direction(Sky sky, float across, float rise) {
    float bearing = 2.0f * PI * (across - 0.5f + sky.turn), level = sine_of(rise);
    return normalize3(v3(level * fast_sin(bearing), rise, level * fast_cos(bearing)));
}

FN V3 texel_at(GLOBAL const float *texels, int index) {
    return v3(texels[3 * index], texels[3 * index + 1], texels[3 * index + 2]);
}

FN V3 map_radiance(Sky sky, GLOBAL const float *texels, V3 direction) {
    V2 place = map_place(sky, direction);
    float x = clamp01(place.x) * (float)sky.map_width - 0.5f;
    float y = clamp01(place.z) * (float)sky.map_height - 0.5f;
    int column = (int)floor_f(x), row = (int)floor_f(y);
    int left = column < 0 ? sky.map_width - 1 : column, right = column + 1 < sky.map_width ? column + 1 : 0;
    int upper = max_i(row, 0) * sky.map_width, lower = min_i(row + 1, sky.map_height - 1) * sky.map_width;
    float across = x - floor_f(x);
    return lerp3(lerp3(texel_at(texels, upper + left), texel_at(texels, upper + right), across),
                 lerp3(texel_at(texels, lower + left), texel_at(texels, lower + right), across),
                 y - floor_f(y));
}

// The light that the tone curve turns into the Metal shader's sky.
FN V3 kiln_radiance(Sky sky, V3 direction) {
    V3 shown = kiln_sky(sky.kiln, direction);
    return v3(untoned_channel(shown.x), untoned_channel(shown.y), untoned_channel(shown.z));
}

FN V3 daylight_radiance(Sky sky, Scenery scenery, V3 direction, bool with_sun) {
    V3 air = CLOUDS ? cloudy_sky(sky.day, scenery.clouds, direction, scenery.pixel, 6)
                    : daylight_sky(sky.day, direction);
    return along(air, daylight_disc(sky.day, direction), with_sun ? 1.0f : 0.0f);
}

// The rise of the upper edge of a row of cells.
FN float cell_edge(Sky sky, int row) {
    return fast_cos(0.5f * PI * (float)row * fast_rcp((float)sky.cell_rows));
}

FN int sky_cell_of(Sky sky, V3 direction) {
    V2 place = map_place(sky, direction);
    int column = min_i((int)(clamp01(place.x) * (float)sky.cell_columns), sky.cell_columns - 1);
    int row = min_i((int)(clamp01(2.0f * place.z) * (float)sky.cell_rows), sky.cell_rows - 1);
    return row * sky.cell_columns + column;
}

#define SUN_PDF (1.0f / (PI * SUN_RADIUS * SUN_RADIUS))

// Per sr, of the directions that sample_sky draws above the horizon.
FN float sky_pdf(Sky sky, GLOBAL const SkyCell *cells, V3 direction) {
    V3 off = subtract(direction, sky.day.sun);
    float sun = dot3(off, off) < SUN_RADIUS * SUN_RADIUS ? SUN_PDF : 0.0f;
    return lerp(cells[sky_cell_of(sky, direction)].pdf, sun, sky.sun_share);
}

// A cap's area is pi times its chord squared.
FN V3 sample_sun(Daylight day, V2 pair) {
    float chord_squared = SUN_RADIUS * SUN_RADIUS * pair.x;
    return around(day.sun, 1.0f - 0.5f * chord_squared, fast_sqrt(chord_squared), pair.z);
}

// `pick` and `toss` choose the cell.
FN V3 sample_sky(Sky sky, GLOBAL const SkyCell *cells, V2 pair, float pick, float toss) {
    int count = sky.cell_columns * sky.cell_rows, cell = min_i((int)(pick * (float)count), count - 1);
    cell = toss < cells[cell].keep ? cell : cells[cell].other;
    float per_column = fast_rcp((float)sky.cell_columns);
    int row = (int)(((float)cell + 0.5f) * per_column), column = cell - row * sky.cell_columns;
    float rise = lerp(cell_edge(sky, row), cell_edge(sky, row + 1), reuse(pair.x, sky.sun_share, 1.0f));
    V3 in_cell = map_direction(sky, ((float)column + pair.z) * per_column, rise);
    V3 in_sun = sample_sun(sky.day, v2(reuse(pair.x, 0.0f, sky.sun_share), pair.z));
    return either(pair.x < sky.sun_share, in_sun, in_cell);
}

#endif
