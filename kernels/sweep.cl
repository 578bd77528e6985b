// `march` for cameras that look out over the water: the rays of a column share one walk.
// variant: WAVES=1 LOOK=0
// variant: MORE_WAVES=1 LOOK=1
#include "trace/skyline.h"

// Draws each lane's rows of water up to its horizon. A column's lanes take its rows in turn.
FN void draw_water(LOCAL const Stretch *stretch, Camera camera, Light light, Canvas canvas,
                   GLOBAL U32 *pixels, GLOBAL Mean *means, const float *horizons, int end_row, int *rows) {
    for (;;) {
        int indices[LANES], drawing = 0;
        FOR_LANES (lane) {
            bool wet = rows[lane] < end_row && screen_y(canvas, rows[lane]) <= horizons[lane];
            indices[lane] =
                wet ? pixel_index(canvas, GROUP_X * COLUMNS + lane_column(0) + lane, rows[lane]) : -1;
            drawing |= wet;
        }
        if (!drawing)
            return;
        V3Lanes colours;
        FOR_LANES (lane) {
            if (LANES > 1 && indices[lane] < 0)
                continue;
            int column = lane_column(0) + lane;
            Hit hit = hit_under_skyline(stretch, camera, column, screen_x(canvas, GROUP_X * COLUMNS + column),
                                        screen_y(canvas, rows[lane]));
            put_v3(&colours, lane, water_colour(light, hit));
            rows[lane] += SLOTS;
        }
        store_samples(canvas, pixels, means, indices, &colours);
    }
}

FN void draw_background(Camera camera, Light light, Canvas canvas, GLOBAL U32 *pixels, GLOBAL Mean *means,
                        int end_row, const int *rows) {
    int lowest = rows[0];
    for (int lane = 1; lane < LANES; lane++)
        lowest = min_i(lowest, rows[lane]);
    for (int row = lowest; row < end_row; row += SLOTS) {
        int indices[LANES];
        V3Lanes colours;
        FOR_LANES (lane) {
            int column = GROUP_X * COLUMNS + lane_column(0) + lane;
            float x = screen_x(canvas, column), y = screen_y(canvas, row);
            V3 look = scale(screen_ray(camera, x, y), fast_rsqrt((1.0f + x * x) + y * y));
            put_v3(&colours, lane, background_colour(light, look));
            indices[lane] = LANES == 1 || row >= rows[lane] ? pixel_index(canvas, column, row) : -1;
        }
        store_samples(canvas, pixels, means, indices, &colours);
    }
}

// The first row of groups draws all that may be water, and the others share the sky above it.
KERNEL sweep(Sea sea, Camera camera, Light light, Canvas canvas, SweepPlan plan, WaveTable table,
             GLOBAL U32 *pixels, GLOBAL Mean *means) {
    SHARED Stretch stretch;
    int low_row = GROUP_Y == 0 ? canvas.low_row : plan.sky_row + (GROUP_Y - 1) * plan.sky_rows;
    int end_row = min_i(plan.sky_row + GROUP_Y * plan.sky_rows, canvas.high_row);
    int rows[LANES];
    float horizons[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        rows[lane] =
            GROUP_X * COLUMNS + lane_column(lane) < canvas.width ? low_row + lane_slot(lane) : end_row;
        horizons[lane] = UNSEEN;
    }
    for (int knot = plan.first_knot; GROUP_Y == 0 && knot + 3 < plan.end_knot; knot += SPANS) {
        int count = min_i(plan.end_knot - knot, KNOTS);
        find_knots(&stretch, sea, table, camera, canvas, plan, knot, count);
        find_skyline(&stretch, camera, canvas, count, horizons);
        draw_water(&stretch, camera, light, canvas, pixels, means, horizons, end_row, rows);
        GROUP_BARRIER();
    }
    draw_background(camera, light, canvas, pixels, means, end_row, rows);
}
