// `march`: a group finds where its tile of columns crosses each row of the sea, and draws its pixels from
// the spans between those knots.
// variant: MORE_WAVES=0 WAVES=1 LOOK=0 ONE_SAMPLE=1 PALETTE_TABLE=1
// variant: MORE_WAVES=0 PALETTE_TABLE=1 PROFILE=2
// variant: ONE_PASS=1
// variant: MORE_WAVES=0 WAVES=4 LOOK=4
#include "looks/sky_rows.h"
#include "sweep/folds.h"
#include "sweep/pixels.h"
#include "trace/profile_tally.h"

// Past a few waves, it is cheaper to sum them once for all tiles.
#if MORE_WAVES
#include "sweep/baked_row.h"
#else
#include "sweep/summed_row.h"
#endif

// Gives the stretch `count` rows of knots, from row `first`.
FN void find_knots(LOCAL Stretch *stretch, Sea sea, GLOBAL const Place *baked, Camera camera, Canvas canvas,
                   SweepPlan plan, SweepTile tile, int first, int count, GLOBAL Mean *log) {
    float half_width = 0.5f * canvas.pitch * (float)(plan.run - 1);
    int row = (int)((U32)FIRST_LANE % STRETCH_ROWS),
        column = (int)((U32)FIRST_LANE / STRETCH_ROWS) * plan.run;
    while (column < COLUMNS && row < count) {
        RowCrossingLanes crossings;
        float x = screen_x(canvas, tile.column + column) + half_width;
#if MORE_WAVES
        int evaluations = 0;
        read_crossings(baked, camera, plan.rows, first + row, x, half_width, &crossings);
#else
        int evaluations = find_crossings(sea, camera, plan.rows, first + row, x, half_width, &crossings);
#endif
        NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
            RowCrossing crossing = get_crossing(&crossings, lane);
            store_run(stretch, camera, tile, canvas.pitch, row + lane, column, plan.run, crossing);
            note_softness(stretch, tile, camera, plan.least_stiffness, crossing);
            if (TALLYING && evaluations > 0 && row + lane < count)
                tally_knot(log, crossing.value.place, x - half_width, plan.run,
                           row_distance(plan.rows, first + row + lane), evaluations, first + row + lane,
                           (U32)((first + row) / GROUP_LANES * COLUMNS + column), lane);
        }
        if (ONE_PASS)
            return;
        // A GPU's group may hold several runs' rows; a CPU's holds a few rows of one.
        row += GROUP_LANES < STRETCH_ROWS ? GROUP_LANES : 0;
        if (GROUP_LANES >= STRETCH_ROWS || row >= count) {
            row = (int)((U32)FIRST_LANE % STRETCH_ROWS);
            column += plan.run * (GROUP_LANES < STRETCH_ROWS ? 1 : GROUP_LANES / STRETCH_ROWS);
        }
    }
}

// Needing no knots, neighbouring groups of sky pool their lanes, so that each store fills a cache line.
#define SKY_POOL (GROUP_LANES < SKY_COLUMNS ? 1 : SKY_COLUMNS / COLUMNS)

FN SkyBlock pooled_sky(Canvas canvas, SweepPlan plan) {
    SkyBlock block = {plan.first_column + (int)((U32)GROUP_X / SKY_POOL) * (SKY_POOL * COLUMNS),
                      SKY_POOL * COLUMNS,
                      plan.sky.first_row,
                      canvas.high_row,
                      (int)((U32)GROUP_X % SKY_POOL) * GROUP_LANES + FIRST_LANE,
                      SKY_POOL * GROUP_LANES};
    return block;
}

// Returns whether it left the tile to the walk.
FN bool draw_tile(LOCAL Stretch *stretch, Sea sea, GLOBAL const Place *baked, Camera camera, Shading shading,
                  Canvas canvas, SweepPlan plan, Target target) {
    int low_row = canvas.low_row + GROUP_Y * plan.band_rows;
    SweepTile tile = {plan.first_column + GROUP_X * COLUMNS, low_row,
                      min_i(plan.band_rows, plan.sky.first_row - low_row), plan.per_pitch, canvas.y_first};
    bool may_leave = plan.least_stiffness > 0.0f;
    if (may_leave) {
        if (tile.column + COLUMNS <= plan.left || tile.column >= plan.right)
            return true;
        if (ITEM == 0)
            stretch->folds = 0u;
        GROUP_BARRIER();
    }
    clear_map(stretch, tile);
    // Stretches go outward from the eye: those ahead, and then those behind.
    int last = ONE_PASS ? 0 : (plan.rows.count - ROWS_BEFORE - ROWS_ONWARD) / STRETCH_SPANS;
    int nearest = min_i(max_i(plan.nadir - ROWS_BEFORE, 0) / STRETCH_SPANS, last);
    NO_UNROLL for (int turn = 0;; turn++) {
        int first = ONE_PASS ? 0 : (nearest + turn <= last ? nearest + turn : last - turn) * STRETCH_SPANS;
        int count = min_i(plan.rows.count - first, STRETCH_ROWS);
        bool is_last = ONE_PASS || turn == last;
        find_knots(stretch, sea, baked, camera, canvas, plan, tile, first, count, target.means);
        GROUP_BARRIER();
        if (may_leave)
            note_jumps(stretch, tile, plan, first, count);
        claim_pixels(stretch, tile, count, min_i(plan.nadir - first, STRETCH_ROWS));
        GROUP_BARRIER();
        if (may_leave && stretch->folds != 0u)
            return true;
        draw_claims(stretch, tile, camera, shading, canvas, target, is_last);
        if (is_last)
            return false;
        GROUP_BARRIER();
    }
}

// The first rows of groups draw a band each of all that may be water, and the last draws the sky above it.
// `left_tiles` gets a word for each tile of each band, which says whether it is left to the walk.
KERNEL sweep(SEA_ARGUMENTS, Camera camera, SHADING_ARGUMENTS, Canvas canvas, SweepPlan plan,
             GLOBAL const Place *baked, GLOBAL U32 *left_tiles, GLOBAL U32 *pixels, GLOBAL Mean *means) {
    SIZED_SHARED(Stretch, stretch);
    OPEN_SEA(sea);
    OPEN_SHADING(shading);
    Target target = {pixels, means};
    int tile = plan.first_column / COLUMNS + GROUP_X;
    if (GROUP_Y == plan.bands) {
        draw_sky(camera, shading, canvas, plan.sky, target, pooled_sky(canvas, plan));
    } else if (tile * COLUMNS < canvas.width) {
        bool leaves = draw_tile(stretch, sea, baked, camera, shading, canvas, plan, target);
        if (plan.least_stiffness > 0.0f && ITEM == 0)
            left_tiles[tile * plan.bands + GROUP_Y] = (U32)leaves;
    }
}
