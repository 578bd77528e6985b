// `march` for cameras that look out over the water: the rays of a column share one walk.
// variant: MORE_WAVES=0 WAVES=1 LOOK=0 ONE_SAMPLE=1
// variant: LOOK=1
// variant: PROFILE=2
#include "trace/skyline.h"

// The next pixel of each lane. A column's lanes take its rows in turn, from the bottom up.
STRUCT(PixelCursors) {
    float xs[LANES];   // screen positions
    float rows[LANES]; // whole numbers
    int indices[LANES];
};

FN float cursor_y(Canvas canvas, const PixelCursors *cursors, int lane) {
    return canvas.y_first + canvas.pitch * cursors->rows[lane];
}

// Moves on each pen that is no higher than its limit. Gives the pixel that it leaves, or a negative index.
FN bool take_pixels(Canvas canvas, PixelCursors *cursors, const float *limits, float *ys, int *indices) {
    int taken = 0;
    FOR_LANES (lane) {
        ys[lane] = cursor_y(canvas, cursors, lane);
        taken |= ys[lane] <= limits[lane];
    }
    if (!taken)
        return false;
    FOR_LANES (lane) {
        bool takes = LANES == 1 || ys[lane] <= limits[lane];
        int advance = takes ? SLOTS : 0;
        indices[lane] = takes ? cursors->indices[lane] : -1;
        cursors->rows[lane] += (float)advance;
        cursors->indices[lane] -= advance * canvas.width;
    }
    return true;
}

FN void draw_water(LOCAL const Stretch *stretch, Camera camera, Light light, Canvas canvas,
                   GLOBAL U32 *pixels, GLOBAL Mean *means, const float *horizons, float top, PixelCursors *cursors) {
    float limits[LANES], ys[LANES];
    int indices[LANES];
    FOR_LANES (lane)
        limits[lane] = min_f(horizons[lane], top);
    while (take_pixels(canvas, cursors, limits, ys, indices)) {
        V3Lanes colours;
        FOR_LANES (lane)
            if (LANES == 1 || indices[lane] >= 0)
                put_v3(&colours, lane,
                       water_colour(light, hit_under_skyline(stretch, camera, lane_column(lane),
                                                             cursors->xs[lane], ys[lane])));
        store_samples(canvas, pixels, means, indices, &colours);
    }
}

FN void draw_background(Camera camera, Light light, Canvas canvas, GLOBAL U32 *pixels, GLOBAL Mean *means,
                        float top, PixelCursors *cursors) {
    float limits[LANES], ys[LANES];
    int indices[LANES];
    FOR_LANES (lane)
        limits[lane] = top;
    while (take_pixels(canvas, cursors, limits, ys, indices)) {
        V3Lanes colours;
        FOR_LANES (lane) {
            float x = cursors->xs[lane], y = ys[lane];
            V3 look = scale(screen_ray(camera, x, y), fast_rsqrt((1.0f + x * x) + y * y));
            put_v3(&colours, lane, background_colour(light, look));
        }
        store_samples(canvas, pixels, means, indices, &colours);
    }
}

// Needing no knots, neighbouring groups of sky pool their lanes, so that each store fills a cache line.
#define SKY_POOL (GROUP_LANES < SKY_COLUMNS ? 1 : SKY_COLUMNS / COLUMNS)

FN void place_cursors(Canvas canvas, SweepPlan plan, int end_row, PixelCursors *cursors) {
    int column = plan.first_column + GROUP_X * COLUMNS + lane_column(0), row = canvas.low_row + item_slot();
    if (GROUP_Y > 0) {
        U32 pooled_lane = (U32)GROUP_X % SKY_POOL * GROUP_LANES + FIRST_LANE, width = SKY_POOL * COLUMNS;
        column = plan.first_column + (int)((U32)GROUP_X / SKY_POOL * width + pooled_lane % width);
        row = plan.sky_row + (GROUP_Y - 1) * plan.sky_rows + (int)(pooled_lane / width);
    }
    for (int lane = 0; lane < LANES; lane++) {
        cursors->xs[lane] = screen_x(canvas, column + lane);
        cursors->rows[lane] = (float)(column + lane < canvas.width ? row : end_row);
        cursors->indices[lane] = pixel_index(canvas, column + lane, row);
    }
}

// The first row of groups draws all that may be water, and the others share the sky above it.
KERNEL sweep(SEA_ARGUMENTS, Camera camera, Light light, Canvas canvas, SweepPlan plan,
             GLOBAL U32 *pixels, GLOBAL Mean *means) {
    OPEN_SEA(sea);
    SHARED Stretch stretch;
    int first_column = plan.first_column + GROUP_X * COLUMNS;
    int end_row = min_i(plan.sky_row + GROUP_Y * plan.sky_rows, canvas.high_row);
    float top = screen_y(canvas, end_row) - 0.5f * canvas.pitch;
    PixelCursors cursors;
    place_cursors(canvas, plan, end_row, &cursors);
    float horizons[LANES];
    for (int lane = 0; lane < LANES; lane++)
        horizons[lane] = UNSEEN;
    bool has_water = GROUP_Y == 0 && first_column < canvas.width;
    for (int knot = plan.first_knot; has_water && knot + (KNOTS - SPANS) < plan.end_knot; knot += SPANS) {
        int count = min_i(plan.end_knot - knot, KNOTS);
        if (knot > plan.first_knot)
            GROUP_BARRIER();
        find_knots(&stretch, sea, camera, screen_x(canvas, first_column), canvas.pitch, plan, knot,
                   count, means);
        find_skyline(&stretch, count, horizons);
        draw_water(&stretch, camera, light, canvas, pixels, means, horizons, top, &cursors);
    }
    draw_background(camera, light, canvas, pixels, means, top, &cursors);
}
