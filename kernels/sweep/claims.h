// Each span claims the pixels of its column that it crosses, and the claim nearest the eye wins. Spans that
// fall claim too, so a ray that passes under an edge finds the water's underside.
#ifndef SWEEP_CLAIMS_H
#define SWEEP_CLAIMS_H

#include "sweep/stretch.h"
#include "util/atomics.h"

// The least claim wins. Its low half is the index of the span's first knot, and its high half how far behind
// the eye that knot is.
#define RANK_SHIFT 16
#define UNCLAIMED (~0u)
#define ALREADY_DRAWN 0u

// The winner's index; -1 if there is none, and 0 once it is drawn. A GPU loads that half by itself,
// and must not learn that it is short, or it would widen it again at each use.
FN int claimed_span(LOCAL const U32 *word) {
    return LANES == 1 ? (int)opaque((U32)(int)*(LOCAL const short *)word) : (short)*word;
}

// Where depths near 0, the heights' differences pass this many units of the screen. A curve through them
// could overshoot right across it.
#define WILD_DIFFERENCE 4.0f
// Bessel's weight for the fourth difference is 3/64 at a span's middle. A little more suits the shortest
// waves.
#define FOURTH_ORDER 0.054f

// A span's height is start + t * (rise + (1 - t) * (bulge + t * twist)), for t from 0 to 1.
STRUCT(SpanCurve) {
    float start, rise, bulge, twist;
};

FN float curve_at(SpanCurve curve, float t) {
    return curve.start + t * (curve.rise + (1.0f - t) * (curve.bulge + t * curve.twist));
}

// The heights that a span crosses.
STRUCT(Claim) {
    float low, high;
};

// `mark` is that of the span's first knot.
FN Claim claim_of(LOCAL const KnotMarks *mark, int lane, float wild) {
    float before = mark[-ROW_STEP].heights[lane], after = mark[2 * ROW_STEP].heights[lane];
    float start = mark[0].heights[lane], end = mark[ROW_STEP].heights[lane];
    Claim claim = {min_f(start, end), max_f(start, end)};
    float start_margin = mark[0].margins[lane], end_margin = mark[ROW_STEP].margins[lane];
    float rise = end - start, bend = 0.25f * ((before + after) - (start + end));
    if ((abs_f(rise) < abs_f(bend)) | (min_f(start_margin, end_margin) < 0.0f)) {
        Claim none = {UNSEEN, UNSEEN};
        if (max_f(start_margin, end_margin) < 0.0f)
            return none;
        // This is a silhouette, where a small error flips a pixel, so Bessel's formula adds two more orders.
        float first = mark[-2 * ROW_STEP].heights[lane], last = mark[3 * ROW_STEP].heights[lane];
        float third = (after - before) - 3.0f * rise,
              fourth = (first + last) - 3.0f * (before + after) + 2.0f * (start + end);
        bool tame = max_f(abs_f(third), abs_f(fourth)) < wild;
        SpanCurve curve = {start, rise, tame ? third * (1.0f / 12.0f) + FOURTH_ORDER * fourth - bend : 0.0f,
                           tame ? third * (-1.0f / 6.0f) : 0.0f};
        float t = clamp01(0.5f - 0.5f * rise * fast_rcp(bend));
        if (min_f(start_margin, end_margin) < 0.0f) {
            bool enters = start_margin < 0.0f;
            float edge = span_root(mark[-ROW_STEP].margins[lane] + mark[2 * ROW_STEP].margins[lane],
                                   start_margin, end_margin);
            float height = curve_at(curve, edge);
            t = enters ? max_f(t, edge) : min_f(t, edge);
            start = enters ? height : start;
            end = enters ? end : height;
        }
        float turn = tame ? curve_at(curve, t) : end;
        claim.low = min_f(min_f(start, end), turn);
        claim.high = max_f(max_f(start, end), turn);
    }
    return claim;
}

// `count` rows of the stretch have their knots. Those under `nadir` are behind the eye, where later is
// nearer.
STAGE void claim_pixels(LOCAL Stretch *stretch, SweepTile tile, int count, int nadir) {
    open_stage();
    U32 first_column = (U32)FIRST_LANE % COLUMNS;
    int end = (count - ROWS_ONWARD + 1) * ROW_STEP;
    NO_UNROLL for (int index = ROWS_BEFORE * ROW_STEP + ITEM; index < end; index += GROUP_SIZE) {
        U32 lows[LANES], highs[LANES], low = MAP_ROWS, high = 0;
        FOR_LANES (lane) {
            Claim claim = claim_of(&stretch->marks[index], lane, WILD_DIFFERENCE * tile.per_pitch);
            highs[lane] = min_u(count_under(claim.high), (U32)tile.rows);
            lows[lane] = min_u(count_under(claim.low), highs[lane]);
            low = LANES == 1 ? lows[lane] : min_u(low, lows[lane] < highs[lane] ? lows[lane] : MAP_ROWS);
            high = max_u(high, highs[lane]);
        }
        U32 key = (U32)max_i(index, (nadir * ROW_STEP - index) * (1 << RANK_SHIFT) + index);
        // From both ends at once, which halves the loop's own work. The middle may be claimed twice.
        LOCAL U32 *under = &stretch->map[low * COLUMNS + first_column],
                  *over = &stretch->map[high * COLUMNS + first_column];
        NO_UNROLL for (int left = (int)opaque(high - low); left > 0; left -= 2, low++) {
            over -= COLUMNS;
            high--;
            FOR_LANES (lane)
                shared_min(&under[lane],
                           LANES == 1 || (low >= lows[lane] && low < highs[lane]) ? key : UNCLAIMED);
            FOR_LANES (lane)
                shared_min(&over[lane],
                           LANES == 1 || (high >= lows[lane] && high < highs[lane]) ? key : UNCLAIMED);
            under += COLUMNS;
        }
    }
}

FN void clear_map(LOCAL Stretch *stretch, SweepTile tile) {
    MapWords unclaimed = {{UNCLAIMED, UNCLAIMED, UNCLAIMED, UNCLAIMED}};
    FOR_CHORES(i, (tile.rows * COLUMNS + GROUP_LANES) / 4) {
        ((LOCAL MapWords *)stretch->map)[i] = unclaimed;
    }
}

#endif
