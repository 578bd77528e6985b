#include "render/path/sky.h"

#include "failure.h"
#include "media/exr_file.h"
#include "render/light.h"

#include "kernels/path/environment.h"

#include <glib/gstdio.h>

// Cells round the horizon: for the smooth skies that are computed, and at most for a map.
enum { SMOOTH_COLUMNS = 128, MAP_COLUMNS = 2048 };
static const double MOST_SUN_SHARE = 0.9, SKY_WEIGHT = 0.25; // in sharing shadow rays between sun and sky

static SkySource source_of(const Settings *settings) {
    SkySource source;
    memset(&source, 0, sizeof source); // its padding is compared too
    GStatBuf status;
    if (settings->path.sky_file[0]) {
        g_strlcpy(source.file, settings->path.sky_file, sizeof source.file);
        source.turn = settings->path.sky_turn;
        if (g_stat(source.file, &status) == 0) {
            source.file_changed = status.st_mtime;
            source.file_size = status.st_size;
        }
        return source;
    }
    SkyChoice usual = LOOK_HAS(settings->look, TRAIT_KILN) ? SKY_KILN : SKY_DAYLIGHT;
    source.choice = settings->path.sky == SKY_AUTO ? usual : (SkyChoice)settings->path.sky;
    source.sun_azimuth = settings->sun_azimuth;
    source.sun_elevation = settings->sun_elevation;
    source.heat = settings->heat;
    memcpy(source.palette, settings->palette, sizeof source.palette);
    return source;
}

bool sky_tables_match(const SkyTables *tables, const Settings *settings) {
    SkySource source = source_of(settings);
    const void *bytes = &source;
    return memcmp(bytes, (const void *)&tables->source, sizeof source) == 0;
}

void sky_tables_clear(SkyTables *tables) {
    g_free(tables->texels);
    g_free(tables->cells);
    *tables = (SkyTables){0};
}

static double cell_solid_angle(Sky sky, int cell) {
    double step = G_PI / 2 / sky.cell_rows;
    int row = cell / sky.cell_columns;
    return 2 * G_PI / sky.cell_columns * (cos(step * row) - cos(step * (row + 1)));
}

// The mean radiance of a cell, without the sun, from `points` squared directions.
static V3 cell_radiance(const SkyTables *tables, int cell, int points) {
    Sky sky = tables->sky;
    int row = cell / sky.cell_columns, column = cell % sky.cell_columns;
    float top = cell_edge(sky, row), bottom = cell_edge(sky, row + 1);
    V3 sum = v3(0.0f, 0.0f, 0.0f);
    for (int down = 0; down < points; down++)
        for (int across = 0; across < points; across++) {
            V3 direction = map_direction(
                sky, ((float)column + ((float)across + 0.5f) / (float)points) / (float)sky.cell_columns,
                lerp(top, bottom, ((float)down + 0.5f) / (float)points));
            sum = add(sum, sky.kind == SKY_IS_KILN       ? kiln_radiance(sky, direction)
                           : sky.kind == SKY_IS_DAYLIGHT ? daylight_sky(sky.day, direction)
                                                         : map_radiance(sky, tables->texels, direction));
        }
    return scale(sum, 1.0f / (float)(points * points));
}

// Vose's method. `odds` have a mean of 1, and are used up; `waiting` is room to work in.
static void pair_cells(SkyCell *cells, double *odds, int *waiting, int count) {
    int low = 0, high = count; // those under 1 are stacked from the start, and the rest from the end
    for (int i = 0; i < count; i++) {
        waiting[odds[i] < 1 ? low++ : --high] = i;
        cells[i].keep = 1.0f;
        cells[i].other = i;
    }
    while (low > 0 && high < count) {
        int poor = waiting[--low], rich = waiting[high];
        cells[poor].keep = (float)odds[poor];
        cells[poor].other = rich;
        odds[rich] -= 1 - odds[poor];
        if (odds[rich] < 1) {
            high++;
            waiting[low++] = rich;
        }
    }
}

static bool build_cells(SkyTables *tables, trc_error *error) {
    Sky *sky = &tables->sky;
    sky->cell_columns = CLAMP(sky->map_width, SMOOTH_COLUMNS, MAP_COLUMNS);
    sky->cell_rows = sky->cell_columns / 4;
    int count = sky->cell_columns * sky->cell_rows, points = 1 + sky->map_width / sky->cell_columns;
    g_autofree double *odds = g_try_new(double, (size_t)count);
    g_autofree int *waiting = g_try_new(int, (size_t)count);
    tables->cells = g_try_new(SkyCell, (size_t)count);
    if (!odds || !waiting || !tables->cells)
        return trc_fail(error, TRC_ERROR_MEMORY,
                        "not enough memory for the sky; use a smaller path.sky_file");
    double total = 0, logarithms = 0;
    for (int i = 0; i < count; i++) {
        V3 radiance = cell_radiance(tables, i, points);
        float top = cell_edge(*sky, i / sky->cell_columns),
              bottom = cell_edge(*sky, i / sky->cell_columns + 1);
        tables->skylight =
            along(tables->skylight, radiance, (top * top - bottom * bottom) / (float)sky->cell_columns);
        double brightness = fabsf(luminance(radiance)) + 1e-12, area = cell_solid_angle(*sky, i);
        total += odds[i] = brightness * area;
        logarithms += log(brightness) * area;
    }
    for (int i = 0; i < count; i++) {
        tables->cells[i].pdf = (float)(odds[i] / total / cell_solid_angle(*sky, i));
        odds[i] *= count / total;
    }
    pair_cells(tables->cells, odds, waiting, count);
    double sun = sky->kind == SKY_IS_DAYLIGHT ? luminance(sky->day.sunlight) : 0;
    sky->sun_share = (float)MIN(sun / (sun + SKY_WEIGHT * total), MOST_SUN_SHARE);
    // The geometric mean is blind to a sun that is painted into a map.
    sky->contrast = (float)((sun + total) / exp(logarithms / (2 * G_PI)));
    return true;
}

bool sky_tables_build(SkyTables *tables, const Settings *settings, trc_error *error) {
    sky_tables_clear(tables);
    SkySource source = source_of(settings);
    memcpy(&tables->source, &source, sizeof source);
    Sky *sky = &tables->sky;
    sky->kind = source.choice == SKY_KILN       ? SKY_IS_KILN
                : source.choice == SKY_DAYLIGHT ? SKY_IS_DAYLIGHT
                                                : SKY_IS_MAP;
    sky->day = daylight_for(settings);
    sky->kiln = kiln_sky_of(settings);
    sky->turn = (float)(source.turn / 360);
    if (source.file[0]) {
        tables->texels = read_exr_sky(source.file, &sky->map_width, &sky->map_height, error);
        if (!tables->texels)
            return error && trc_fail(error, error->status, "path.sky_file: %s", error->message);
    } else if (source.choice == SKY_UNIFORM) {
        tables->texels = g_memdup2((const float[]){1.0f, 1.0f, 1.0f}, sizeof(V3));
        sky->map_width = sky->map_height = 1;
    }
    return build_cells(tables, error);
}
