// `march` for cameras that look out over the water: the rays of a column share one walk.
// variant: WAVES=1 LOOK=0 ONE_SAMPLE=1
// variant: MORE_WAVES=1 LOOK=1
#include "trace/skyline.h"

// The next pixel of each lane. A column's lanes take its rows in turn, from the bottom up.
STRUCT(Pens) {
    float xs[LANES];   // screen positions
    float rows[LANES]; // whole numbers
    int indices[LANES];
};

FN float pen_y(Canvas canvas, const Pens *pens, int lane) {
    return canvas.y_first + canvas.pitch * pens->rows[lane];
}

// Moves on each pen that is no higher than its limit. Gives the pixel that it leaves, or a negative index.
FN bool take_pixels(Canvas canvas, Pens *pens, const float *limits, float *ys, int *indices) {
    int taken = 0;
    FOR_LANES (lane) {
        ys[lane] = pen_y(canvas, pens, lane);
        taken |= ys[lane] <= limits[lane];
    }
    if (!taken)
        return false;
    FOR_LANES (lane) {
        bool takes = LANES == 1 || ys[lane] <= limits[lane];
        indices[lane] = takes ? pens->indices[lane] : -1;
        pens->rows[lane] += takes ? (float)SLOTS : 0.0f;
        pens->indices[lane] -= takes ? SLOTS * canvas.width : 0;
    }
    return true;
}

FN void draw_water(LOCAL const Stretch *stretch, Camera camera, Light light, Canvas canvas,
                   GLOBAL U32 *pixels, GLOBAL Mean *means, const float *horizons, float top, Pens *pens) {
    float limits[LANES], ys[LANES];
    int indices[LANES];
    FOR_LANES (lane)
        limits[lane] = min_f(horizons[lane], top);
    while (take_pixels(canvas, pens, limits, ys, indices)) {
        V3Lanes colours;
        FOR_LANES (lane)
            if (LANES == 1 || indices[lane] >= 0)
                put_v3(&colours, lane,
                       water_colour(light, hit_under_skyline(stretch, camera, lane_column(lane),
                                                             pens->xs[lane], ys[lane])));
        store_samples(canvas, pixels, means, indices, &colours);
    }
}

FN void draw_background(Camera camera, Light light, Canvas canvas, GLOBAL U32 *pixels, GLOBAL Mean *means,
                        float top, Pens *pens) {
    float limits[LANES], ys[LANES];
    int indices[LANES];
    FOR_LANES (lane)
        limits[lane] = top;
    while (take_pixels(canvas, pens, limits, ys, indices)) {
        V3Lanes colours;
        FOR_LANES (lane) {
            float x = pens->xs[lane], y = ys[lane];
            V3 look = scale(screen_ray(camera, x, y), fast_rsqrt((1.0f + x * x) + y * y));
            put_v3(&colours, lane, background_colour(light, look));
        }
        store_samples(canvas, pixels, means, indices, &colours);
    }
}

// The first row of groups draws all that may be water, and the others share the sky above it.
KERNEL sweep(Sea sea, Camera camera, Light light, Canvas canvas, SweepPlan plan, WaveTable table,
             GLOBAL U32 *pixels, GLOBAL Mean *means) {
    SHARED Stretch stretch;
    int first_column = plan.first_column + GROUP_X * COLUMNS;
    int row = item_slot() + (GROUP_Y == 0 ? canvas.low_row : plan.sky_row + (GROUP_Y - 1) * plan.sky_rows);
    int end_row = min_i(plan.sky_row + GROUP_Y * plan.sky_rows, canvas.high_row);
    float top = screen_y(canvas, end_row) - 0.5f * canvas.pitch;
    Pens pens;
    float horizons[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        int column = first_column + lane_column(lane);
        pens.xs[lane] = screen_x(canvas, column);
        pens.rows[lane] = (float)(column < canvas.width ? row : end_row);
        pens.indices[lane] = pixel_index(canvas, column, row);
        horizons[lane] = UNSEEN;
    }
    for (int knot = plan.first_knot; GROUP_Y == 0 && knot + (KNOTS - SPANS) < plan.end_knot; knot += SPANS) {
        int count = min_i(plan.end_knot - knot, KNOTS);
        if (knot > plan.first_knot)
            GROUP_BARRIER();
        find_knots(&stretch, sea, table, camera, screen_x(canvas, first_column), canvas.pitch, plan, knot,
                   count);
        find_skyline(&stretch, camera, pens.xs, count, horizons);
        draw_water(&stretch, camera, light, canvas, pixels, means, horizons, top, &pens);
    }
    draw_background(camera, light, canvas, pixels, means, top, &pens);
}
