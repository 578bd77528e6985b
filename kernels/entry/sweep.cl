// `march`: a group finds where its tile of columns crosses each row of the sea, and draws its pixels from
// the spans between those knots.
// variant: MORE_WAVES=0 WAVES=1 LOOK=0 ONE_SAMPLE=1 PALETTE_TABLE=1 PROFILE=2
// variant: MORE_WAVES=0 WAVES=4 LOOK=4
// variant: ONE_PASS=1 BATCHES_SAMPLES=1 MORE_WAVES=0 PALETTE_TABLE=2

// Kept from one sample to the next, the values that follow from ITEM would take too many registers.
#ifdef HAS_REREAD_ITEM
#undef ITEM
#define ITEM reread_item()
#endif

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

// Gives the stretch `count` rows of knots, from row `first`, and returns the slabs near this item's soft
// ones.
STAGE U32 find_knots(LOCAL Stretch *stretch, Sea sea, GLOBAL const Place *baked, Camera camera, Canvas canvas,
                     SweepPlan plan, SweepTile tile, int first, int count, GLOBAL Mean *log) {
    open_stage();
    U32 spoiled = 0u;
    float half_width = 0.5f * canvas.pitch * (float)(plan.run - 1);
    int row = (int)((U32)FIRST_LANE % STRETCH_ROWS),
        column = (int)((U32)FIRST_LANE / STRETCH_ROWS) * plan.run;
    while (column < COLUMNS && row < count) {
        RowCrossingLanes crossings;
        float x = screen_x(canvas, tile.column + column) + half_width;
#if MORE_WAVES
        int evaluations = 0;
        read_crossings(baked, upright_of(camera), plan.rows, first + row, x, half_width, &crossings);
#else
        int evaluations = find_crossings(sea, camera, plan.rows, first + row, x, half_width, &crossings);
#endif
        NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
            RowCrossing crossing = get_crossing(&crossings, lane);
            store_run(stretch, camera, tile, row + lane, column, plan.run, run_of(crossing, canvas.pitch),
                      -0.5f * (float)(plan.run - 1));
            spoiled |= soft_slabs(tile, camera, plan.least_stiffness, crossing);
            if (TALLYING && evaluations > 0 && row + lane < count)
                tally_knot(log, crossing.value.place, x - half_width, plan.run,
                           row_distance(plan.rows, first + row + lane), evaluations, first + row + lane,
                           (U32)((first + row) / GROUP_LANES * COLUMNS + column), lane);
        }
        if (ONE_PASS)
            break;
        // A GPU's group may hold several runs' rows; a CPU's holds a few rows of one.
        row += GROUP_LANES < STRETCH_ROWS ? GROUP_LANES : 0;
        if (GROUP_LANES >= STRETCH_ROWS || row >= count) {
            row = (int)((U32)FIRST_LANE % STRETCH_ROWS);
            column += plan.run * (GROUP_LANES < STRETCH_ROWS ? 1 : GROUP_LANES / STRETCH_ROWS);
        }
    }
    return spoiled;
}

// Whether a launch may draw several samples. The later ones find no crossings of their own.
#ifndef BATCHES_SAMPLES
#define BATCHES_SAMPLES 0
#endif

FN Canvas batched_sample(Canvas first, SweepPlan plan, int sample) {
    if (BATCHES_SAMPLES) {
        first.taken += sample;
        first.x_first += first.pitch * sample_offset(plan.x_offsets, sample);
        first.y_first += first.pitch * sample_offset(plan.y_offsets, sample);
    }
    return first;
}

// Moves the knots `shift` columns to the right.
FN void shift_knots(LOCAL Stretch *stretch, Camera camera, SweepTile tile, SweepPlan plan, float shift) {
    plan.run = (int)opaque((U32)plan.run); // or what find_knots made of it would be kept in registers
    int row = (int)((U32)ITEM % STRETCH_ROWS), column = (int)((U32)ITEM / STRETCH_ROWS) * plan.run;
    if (column < COLUMNS && row < plan.rows.count)
        store_run(stretch, camera, tile, row, column, plan.run, stored_run(stretch, row, column, plan.run),
                  shift);
}

// Returns the slabs that it leaves to the walk.
FN U32 draw_tile(LOCAL Stretch *stretch, Sea sea, GLOBAL const Place *baked, Camera camera, Shading shading,
                 Canvas canvas, SweepPlan plan, Target target) {
    int low_row = canvas.low_row + GROUP_Y * plan.band_rows;
    SweepTile tile = {plan.first_column + GROUP_X * COLUMNS, low_row,
                      min_i(plan.band_rows, plan.sky.first_row - low_row), plan.per_pitch, canvas.y_first};
    bool may_leave = plan.least_stiffness > 0.0f;
    if (may_leave) {
        if (tile.column + COLUMNS <= plan.left || tile.column >= plan.right)
            return ALL_SLABS;
        if (ITEM == 0)
            stretch->left_slabs = 0u;
    }
#if PALETTE_TABLE == TABLE_IS_COPIED
    FOR_CHORES(i, MIRRORED_STEPS + 1) {
        stretch->shades[i] = SHADES_IN(shading.shades).mirrored[i];
    }
    shading.shades.mirrored = stretch->shades;
#endif
    clear_map(stretch, tile);
    // A turn draws a stretch, outward from the eye: those ahead, and then those behind. Or it draws a sample.
    int last = BATCHES_SAMPLES ? plan.samples - 1
               : ONE_PASS      ? 0
                               : (plan.rows.count - ROWS_BEFORE - ROWS_ONWARD) / STRETCH_SPANS;
    int nearest = min_i(max_i(plan.nadir - ROWS_BEFORE, 0) / STRETCH_SPANS, last);
    U32 spoiled = ONE_PASS ? find_knots(stretch, sea, baked, camera, canvas, plan, tile, 0, plan.rows.count,
                                        target.means)
                           : 0u;
    NO_UNROLL for (int turn = 0;; turn++) {
        int first = ONE_PASS ? 0 : (nearest + turn <= last ? nearest + turn : last - turn) * STRETCH_SPANS;
        int count = ONE_PASS ? plan.rows.count : min_i(plan.rows.count - first, STRETCH_ROWS);
        Canvas sample = batched_sample(canvas, plan, turn);
        tile.y_first = sample.y_first;
        if (!ONE_PASS) {
            spoiled = find_knots(stretch, sea, baked, camera, canvas, plan, tile, first, count, target.means);
        } else if (turn > 0) {
            clear_map(stretch, tile);
            shift_knots(stretch, camera, tile, plan,
                        sample_offset(plan.x_offsets, turn) - sample_offset(plan.x_offsets, turn - 1));
        }
        // Most lanes have nothing else to do until the knots are there.
        Cursor cursor = first_cursor(stretch, tile, sample);
        Shading at_hand = held_shading(shading, cursor.y);
        GROUP_BARRIER();
        if (may_leave && (!ONE_PASS || turn == 0))
            note_folds(stretch, tile, plan, first, count, spoiled);
        claim_pixels(stretch, tile, count, min_i(max_i(plan.nadir - first, 0), STRETCH_ROWS));
        GROUP_BARRIER();
        // The walk can draw over a first sample, but cannot take a later one back out of the mean.
        if (!ONE_SAMPLE && may_leave && canvas.taken > 0 && stretch->left_slabs != 0u)
            return ALL_SLABS;
        draw_claims(stretch, tile, cursor, camera, at_hand, sample, target, ONE_PASS || turn == last);
        if (turn == last)
            return may_leave ? stretch->left_slabs : 0u;
        GROUP_BARRIER();
    }
}

FN void draw_sky_block(Camera camera, Shading shading, Canvas canvas, SweepPlan plan, Target target) {
    SkyBlock block = {plan.first_column + (GROUP_X - plan.tiles) * SKY_COLUMNS(COLUMNS, LANES),
                      SKY_COLUMNS(COLUMNS, LANES),
                      plan.sky.first_row,
                      canvas.high_row,
                      FIRST_LANE,
                      GROUP_LANES};
    NO_UNROLL for (int sample = 0; sample < (BATCHES_SAMPLES ? plan.samples : 1); sample++)
        draw_sky(camera, shading, batched_sample(canvas, plan, sample), plan.sky, target, block);
}

// Each row of groups draws a band of all that may be water. After its tiles, the last row has groups for the
// sky above. `left_tiles` gets a word for each tile of each band, which says what is left to the walk.
KERNEL sweep(SEA_ARGUMENTS, Camera camera, SHADING_ARGUMENTS, Canvas canvas, SweepPlan plan,
             GLOBAL const Place *baked, GLOBAL U32 *left_tiles, GLOBAL U32 *pixels, GLOBAL Mean *means) {
    SIZED_SHARED(Stretch, stretch);
    if (MORE_WAVES) {
        AWAIT_EARLIER_KERNELS();
        // An early walk's first groups, which have the work, would crowd onto the first free compute units.
        if (plan.least_stiffness == 0.0f)
            LET_NEXT_KERNEL_START();
    }
    OPEN_SEA(sea);
    OPEN_SHADING(shading);
    Target target = {pixels, means};
    if (GROUP_X < plan.tiles) {
        U32 left_slabs = draw_tile(stretch, sea, baked, camera, shading, canvas, plan, target);
        if (plan.least_stiffness > 0.0f && ITEM == 0)
            left_tiles[(plan.first_column / COLUMNS + GROUP_X) * plan.bands + GROUP_Y] = left_slabs;
    } else if (GROUP_Y + 1 >= plan.bands) {
        draw_sky_block(camera, shading, canvas, plan, target);
    }
}
