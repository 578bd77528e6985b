// From the map's claims to the water that each pixel shows.
#ifndef SWEEP_PIXELS_H
#define SWEEP_PIXELS_H

#include "looks/shade_lanes.h"
#include "sweep/claims.h"
#include "sweep/facings.h"

// The water where the ray at screen height y meets the span from knot `index`. Its `foam_amount` holds the
// knots' slack.
FN Fragment span_fragment(LOCAL const Stretch *stretch, int index, int lane, float y) {
    LOCAL const KnotPlaces *p = &stretch->places[index];
    float outer = p[-ROW_STEP].depths[lane] + p[2 * ROW_STEP].depths[lane], start = p[0].depths[lane],
          end = p[ROW_STEP].depths[lane];
    SpanWeights weights =
        span_weights(span_root((p[-ROW_STEP].lifts[lane] + p[2 * ROW_STEP].lifts[lane]) - y * outer,
                               p[0].lifts[lane] - y * start, p[ROW_STEP].lifts[lane] - y * end));
    Facing facing = span_facing(stretch, index, lane, weights);
    Fragment fragment = {facing.normal, facing.slack, weigh(weights, outer, start, end)};
    return fragment;
}

// Lanes that share a span are served together, which on a CPU is far cheaper than gathering.
FN void find_fragments(LOCAL const Stretch *stretch, const int *spans, float y, FragmentLanes *fragments) {
    int served = 1 << RANK_SHIFT;
    for (int turn = 0; turn < LANES; turn++) {
        int index = 0;
        FOR_LANES (lane)
            index = LANES == 1 ? spans[lane] : max_i(index, spans[lane] < served ? spans[lane] : 0);
        if (LANES > 1 && index == 0)
            return;
        FOR_LANES (lane)
            PUT_WHERE(spans[lane] == index, Fragment, fragment, fragments, lane,
                      span_fragment(stretch, index, lane, y));
        served = index;
    }
}

// Colours the lanes that are `wet`.
FN void shade_claims(LOCAL const Stretch *stretch, const int *spans, const int *wet, Camera camera,
                     Shading shading, const float *xs, float y, V3Lanes *colours) {
    FragmentLanes fragments;
    HitLanes hits;
    FOR_LANES (lane)
        put_fragment(&fragments, lane, no_fragment());
    find_fragments(stretch, spans, y, &fragments);
    FOR_LANES (lane) {
        Hit hit = hit_through(camera, xs[lane], y, get_fragment(&fragments, lane));
        hit.slack = hit.foam_amount;
        hit.foam_amount = 0.0f;
        put_hit(&hits, lane, hit);
    }
    shade_water(shading, &hits, wet, colours);
}

// Whether a GPU's lane draws each unbroken run of water, or of background, in a tight loop. Its neighbours
// wait meanwhile, which costs too much where the background is slow to shade.
#define DRAWS_RUNS (LANES == 1 && LOOK_HAS(LOOK, TRAIT_KILN))

// A lane's way up its column.
STRUCT(Cursor) {
    LOCAL U32 *claim;
    int column, pixel, row; // only a CPU keeps `row` up to date
    float y;
    int pixel_step; // from one turn to the next
    float rise;
};

FN Cursor first_cursor(LOCAL Stretch *stretch, SweepTile tile, Canvas canvas) {
    int column = tile.column + (int)((U32)FIRST_LANE % COLUMNS),
        row = tile.low_row + (int)((U32)FIRST_LANE / COLUMNS), step = GROUP_LANES / COLUMNS;
    float y = screen_y(canvas, row);
    // Adding a held zero keeps the step in a register.
    Cursor cursor = {&stretch->map[FIRST_LANE],
                     column,
                     pixel_index(canvas, column, row),
                     row,
                     y,
                     (int)float_bits(held(0.0f, y)) - step * canvas.width,
                     held(canvas.pitch * (float)step, y)};
    return cursor;
}

FN Cursor next_cursor(Cursor cursor, Canvas canvas) {
    cursor.claim += GROUP_LANES;
    cursor.pixel += cursor.pixel_step;
    // Rounding would add up over a CPU's many short steps.
    cursor.y = LANES == 1 ? cursor.y + cursor.rise : screen_y(canvas, ++cursor.row);
    return cursor;
}

// Returns how many lanes have water to draw at `words` of the map.
FN int read_claims(LOCAL U32 *words, bool is_last, int *spans, int *wet) {
    int wets = 0;
    FOR_LANES (lane) {
        spans[lane] = claimed_span(&words[lane]);
        wet[lane] = spans[lane] > 0;
        wets += wet[lane];
        if (!is_last && wet[lane])
            words[lane] = ALREADY_DRAWN;
    }
    return wets;
}

// On a GPU: draws from the cursor's pixel to the end of its run, which is water or not. `span` holds the
// claim at the cursor, before and after.
FN Cursor draw_run(LOCAL Stretch *stretch, Cursor cursor, int *span, bool is_water, int top_pixel,
                   Camera camera, Shading shading, Canvas canvas, Target target, bool is_last) {
    float x = screen_x(canvas, cursor.column);
    int wet = is_water;
    // Stepped before its use, the address takes one instruction.
    GLOBAL U32 *address = target.pixels + (cursor.pixel - cursor.pixel_step);
    NO_UNROLL
    do {
        address = ONE_SAMPLE ? stepped(address, cursor.pixel_step) : target.pixels + cursor.pixel;
        Target own = {address, target.means + cursor.pixel};
        Mean earlier = earlier_mean(canvas, own, 0);
        V3Lanes colours;
        if (is_water)
            shade_claims(stretch, span, &wet, camera, shading, &x, cursor.y, &colours);
        else
            put_v3(&colours, 0, background_colour(shading, look_through(camera, x, cursor.y)));
        store_sample(canvas, own, 0, earlier, get_v3(&colours, 0));
        cursor = next_cursor(cursor, canvas);
        read_claims(cursor.claim, is_last, span, &wet);
    } while (is_water ? wet : *span < 0 && cursor.pixel >= top_pixel);
    if (is_water) // so that the loop need not count it
        cursor.pixel = (int)(address - target.pixels) + cursor.pixel_step;
    return cursor;
}

FN void draw_runs(LOCAL Stretch *stretch, Cursor cursor, int top_pixel, Camera camera, Shading shading,
                  Canvas canvas, Target target, bool is_last) {
    int span, wet;
    read_claims(cursor.claim, is_last, &span, &wet);
    NO_UNROLL while (cursor.pixel >= top_pixel) {
        if (span > 0)
            cursor =
                draw_run(stretch, cursor, &span, true, top_pixel, camera, shading, canvas, target, is_last);
        if (cursor.pixel < top_pixel)
            return;
        if (ONE_PASS || (is_last && span < 0)) {
            cursor =
                draw_run(stretch, cursor, &span, false, top_pixel, camera, shading, canvas, target, is_last);
        } else {
            cursor = next_cursor(cursor, canvas);
            read_claims(cursor.claim, is_last, &span, &wet);
        }
    }
}

FN void draw_rows(LOCAL Stretch *stretch, Cursor cursor, int top_pixel, Camera camera, Shading shading,
                  Canvas canvas, Target target, bool is_last) {
    float xs[LANES];
    FOR_LANES (lane)
        xs[lane] = screen_x(canvas, cursor.column + lane);
    NO_UNROLL for (; cursor.pixel >= top_pixel; cursor = next_cursor(cursor, canvas)) {
        int spans[LANES], wet[LANES], drawn[LANES], dries = 0;
        int wets = read_claims(cursor.claim, is_last, spans, wet);
        V3Lanes colours;
        FOR_LANES (lane) {
            bool dry = is_last & (spans[lane] < 0);
            drawn[lane] = (wet[lane] | dry) & (LANES == 1 || cursor.column + lane < canvas.width);
            dries += dry;
        }
        if (dries > 0)
            FOR_LANES (lane)
                put_v3(&colours, lane, background_colour(shading, look_through(camera, xs[lane], cursor.y)));
        if (wets > 0)
            shade_claims(stretch, spans, wet, camera, shading, xs, cursor.y, &colours);
        if (wets + dries > 0)
            store_samples(canvas, target, cursor.pixel, drawn, &colours);
    }
}

// Draws the pixels that this stretch has claimed; and if it is the last, the background of the rest.
STAGE void draw_claims(LOCAL Stretch *stretch, SweepTile tile, Cursor cursor, Camera camera, Shading given,
                       Canvas canvas, Target target, bool is_last) {
    open_stage();
    Shading shading = given;
    if (cursor.column >= canvas.width)
        return;
    int top_pixel = pixel_index(canvas, 0, tile.low_row + tile.rows - 1);
    if (DRAWS_RUNS)
        draw_runs(stretch, cursor, top_pixel, camera, shading, canvas, target, is_last);
    else
        draw_rows(stretch, cursor, top_pixel, camera, shading, canvas, target, is_last);
}

#endif
