// From the map's claims to the water that each pixel shows.
#ifndef SWEEP_PIXELS_H
#define SWEEP_PIXELS_H

#include "looks/shade_lanes.h"
#include "sweep/claims.h"

// The water where the ray at screen height y meets the span from knot `index`.
FN Fragment span_fragment(LOCAL const Stretch *stretch, int index, int lane, float y) {
    LOCAL const KnotPlaces *p = &stretch->places[index];
    LOCAL const KnotFacings *f = &stretch->facings[index];
    float outer = p[-ROW_STEP].depths[lane] + p[2 * ROW_STEP].depths[lane], start = p[0].depths[lane],
          end = p[ROW_STEP].depths[lane];
    SpanWeights weights =
        span_weights(span_root((p[-ROW_STEP].lifts[lane] + p[2 * ROW_STEP].lifts[lane]) - y * outer,
                               p[0].lifts[lane] - y * start, p[ROW_STEP].lifts[lane] - y * end));
#define WEIGH(field)                                                                                         \
    weigh(weights, f[-ROW_STEP].field[lane] + f[2 * ROW_STEP].field[lane], f[0].field[lane],                 \
          f[ROW_STEP].field[lane])
    Fragment fragment = {{WEIGH(x), WEIGH(y), WEIGH(z)}, WEIGH(squeezes), weigh(weights, outer, start, end)};
#undef WEIGH
    return fragment;
}

FN int claimed_index(U32 key) {
    return (int)(key & INDEX_MASK);
}

// Lanes that share a span are served together, which on a CPU is far cheaper than gathering.
FN void find_fragments(LOCAL const Stretch *stretch, const U32 *keys, float y, FragmentLanes *fragments) {
    int served = 1 << RANK_SHIFT;
    for (int turn = 0; turn < LANES; turn++) {
        int index = 0;
        FOR_LANES (lane)
            index = LANES == 1
                        ? claimed_index(keys[lane])
                        : max_i(index, claimed_index(keys[lane]) < served ? claimed_index(keys[lane]) : 0);
        if (LANES > 1 && index == 0)
            return;
        FOR_LANES (lane)
            if (claimed_index(keys[lane]) == index)
                put_fragment(fragments, lane, span_fragment(stretch, index, lane, y));
        served = index;
    }
}

// Colours the lanes that are `wet`.
FN void shade_claims(LOCAL const Stretch *stretch, const U32 *keys, const int *wet, Camera camera,
                     Shading shading, const float *xs, float y, V3Lanes *colours) {
    FragmentLanes fragments;
    HitLanes hits;
    FOR_LANES (lane)
        put_fragment(&fragments, lane, no_fragment());
    find_fragments(stretch, keys, y, &fragments);
    FOR_LANES (lane) {
        Hit hit = hit_through(camera, xs[lane], y, get_fragment(&fragments, lane));
        hit.squeeze = hit.foam_amount;
        hit.foam_amount = 0.0f;
        put_hit(&hits, lane, hit);
    }
    shade_water(shading, &hits, wet, colours);
}

// A GPU's lane needs no other test while the water lasts. Its neighbours wait meanwhile, which a dear
// background would make too costly.
#define DRAWS_RUNS (LANES == 1 && LOOK_HAS(LOOK, TRAIT_KILN))

// A lane's way up its column.
STRUCT(Cursor) {
    int word, pixel;
    float y;
};

FN Cursor next_cursor(Cursor cursor, Canvas canvas, SweepTile tile, float rise) {
    // Rounding would add up over a CPU's many short steps.
    Cursor next = {cursor.word + GROUP_LANES, cursor.pixel - GROUP_LANES / COLUMNS * canvas.width,
                   LANES == 1 ? cursor.y + rise : screen_y(canvas, tile.low_row + 1 + cursor.word / COLUMNS)};
    return next;
}

// Returns how many lanes have water to draw at the cursor.
FN int read_claims(LOCAL Stretch *stretch, Cursor cursor, bool is_last, U32 *keys, int *wet) {
    int wets = 0;
    FOR_LANES (lane) {
        keys[lane] = stretch->map[cursor.word + lane];
        wet[lane] = ONE_PASS ? keys[lane] != UNCLAIMED : (int)keys[lane] > 0;
        wets += wet[lane];
        if (!is_last && wet[lane])
            stretch->map[cursor.word + lane] = ALREADY_DRAWN;
    }
    return wets;
}

// Draws the pixels that this stretch has claimed; and if it is the last, the background of the rest.
FN void draw_claims(LOCAL Stretch *stretch, SweepTile tile, Camera camera, Shading shading, Canvas canvas,
                    Target target, bool is_last) {
    int column = tile.column + (int)((U32)FIRST_LANE % COLUMNS),
        row = tile.low_row + (int)((U32)FIRST_LANE / COLUMNS);
    if (column >= canvas.width)
        return;
    Cursor cursor = {FIRST_LANE, pixel_index(canvas, column, row), screen_y(canvas, row)};
    int step = GROUP_LANES / COLUMNS;
    float xs[LANES], rise = held(canvas.pitch * (float)step, cursor.y);
    FOR_LANES (lane)
        xs[lane] = screen_x(canvas, column + lane);
    shading = held_shading(shading, cursor.y);
    NO_UNROLL for (; cursor.word < tile.rows * COLUMNS; cursor = next_cursor(cursor, canvas, tile, rise)) {
        U32 keys[LANES];
        int wet[LANES], drawn[LANES], wets = read_claims(stretch, cursor, is_last, keys, wet), dries = 0;
        V3Lanes colours;
        NO_UNROLL while (DRAWS_RUNS && wets > 0) {
            Mean earlier = earlier_mean(canvas, target, cursor.pixel);
            shade_claims(stretch, keys, wet, camera, shading, xs, cursor.y, &colours);
            store_sample(canvas, target, cursor.pixel, earlier, get_v3(&colours, 0));
            cursor = next_cursor(cursor, canvas, tile, rise);
            wets = read_claims(stretch, cursor, is_last, keys, wet);
        }
        FOR_LANES (lane) {
            bool dry = is_last & (keys[lane] == UNCLAIMED) & (cursor.word < tile.rows * COLUMNS);
            drawn[lane] = (wet[lane] | dry) & (LANES == 1 || column + lane < canvas.width);
            dries += dry;
        }
        if (dries > 0)
            FOR_LANES (lane)
                put_v3(&colours, lane, background_colour(shading, look_through(camera, xs[lane], cursor.y)));
        if (!DRAWS_RUNS && wets > 0)
            shade_claims(stretch, keys, wet, camera, shading, xs, cursor.y, &colours);
        if (wets + dries > 0)
            store_samples(canvas, target, cursor.pixel, drawn, &colours);
    }
}

#endif
