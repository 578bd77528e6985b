// A row's crossing, from the points that bake_rows.cl left along its arc.
#ifndef SWEEP_BAKED_ROW_H
#define SWEEP_BAKED_ROW_H

#include "sweep/arc.h"
#include "sweep/knot.h"

#define FIRST_TAP (-2) // from the point before the crossing, of ROW_TAPS
// The outer knots lie between these many points from the crossing.
#define LEAST_SPREAD 0.1f
#define MOST_SPREAD 1.0f
// Shares of a calm's rate: the least that a chord is taken to have, and the least that a step assumes.
#define LEAST_RATE 0.05f
#define FIRST_DAMPING 0.5f
#define MORE_DAMPING 0.1f
// A crossing this many points from its bracket's middle has been found.
#define BRACKET_REACH 0.6f

// Lagrange's weight for one of the taps, at t from 0 to 1 between the middle two.
FN float tap_weight(int tap, float t) {
    float before = 1.0f, after = 1.0f, divisor = 1.0f;
    UNROLL for (int i = 0; i < ROW_TAPS; i++) {
        before *= i < tap ? t - (float)(FIRST_TAP + i) : 1.0f;
        after *= ROW_TAPS - 1 - i > tap ? t - (float)(FIRST_TAP + ROW_TAPS - 1 - i) : 1.0f;
        divisor *= i == tap ? 1.0f : (float)(tap - i);
    }
    return before * after * (1.0f / divisor);
}

// The crossing lies `part` of the way from a point to the next.
STRUCT(Bracket) {
    int point;
    float part, rate; // the miss grows by `rate` from one to the other
    float calm_rate, depth;
};

DECLARE_LANES(Bracket, bracket)

FN Bracket calm_bracket(Rows rows, Upright upright, int row, float x) {
    Arc arc = arc_at(rows, upright, row_distance(rows, row));
    float width = upright.width + upright.skew * x, upright_x = x * fast_rcp(width);
    float lean = upright_x * upright.level, s = arc_meets(arc, upright_x * arc.depth, lean),
          q = 0.5f * arc.curvature * s;
    float shrink = fast_rcp(1.0f + q * q),
          rate = width * arc.spacing * (1.0f + q * (2.0f * lean - q)) * shrink * shrink;
    Bracket bracket = {0, s * fast_rcp(arc.spacing) + 0.5f * (float)(rows.points - 1), rate, rate, 0.0f};
    return bracket;
}

// Newton's step along the chords. It is damped more each time, since on a soft row it could go round in
// circles.
FN Bracket step_bracket(GLOBAL const Place *places, Rows rows, int row, float x, Bracket bracket, int step) {
    float damping =
        bracket.rate *
        fast_rcp(max_f(bracket.rate, (FIRST_DAMPING + MORE_DAMPING * (float)step) * bracket.calm_rate));
    int move = (int)floor_f(bracket.part * (step > 0 ? damping : 1.0f));
    move = move == 0 && bracket.part > 1.0f && step > 0 ? 1 : move;
    bracket.point = min_i(max_i(bracket.point + move, -FIRST_TAP), rows.points - FIRST_TAP - ROW_TAPS);
    Place start = places[baked_index(rows, row, bracket.point)],
          end = places[baked_index(rows, row, bracket.point + 1)];
    bracket.rate = max_f(plane_miss(end, x) - plane_miss(start, x), LEAST_RATE * bracket.calm_rate);
    bracket.part = -plane_miss(start, x) * fast_rcp(bracket.rate);
    bracket.depth = start.depth;
    return bracket;
}

FN RowCrossing crossing_in(GLOBAL const Place *places, Rows rows, int row, float x, float half_width,
                           Bracket bracket) {
    float t = min_f(max_f(bracket.part, -0.5f), 1.5f);
    float spread =
        min_f(max_f(OUTER_SHARE * half_width * abs_f(bracket.depth) * fast_rcp(bracket.rate), LEAST_SPREAD),
              MOST_SPREAD);
    Knot knots[3];
    UNROLL for (int tap = 0; tap < ROW_TAPS; tap++) {
        if (tap == ROW_TAPS / 2)
            t = held(t, knots[0].place.side); // or all weights would be worked out ahead, and spill
        int index = baked_index(rows, row, bracket.point + FIRST_TAP) + tap * rows.count;
        Knot point = {places[index], ((GLOBAL const Facing *)places)[index + rows.points * rows.count]};
        UNROLL for (int i = 0; i < 3; i++) {
            float weight = tap_weight(tap, t + (float)(i - 1) * spread);
            knots[i] = tap == 0 ? knot_scale(point, weight) : knot_along(knots[i], point, weight);
        }
    }
    return crossing_through(knots[0], knots[1], knots[2], x, 2.0f * spread * bracket.calm_rate);
}

// Lanes take the rows from `row` on, for the columns within `half_width` of screen position `x`.
FN void read_crossings(GLOBAL const Place *places, Upright upright, Rows rows, int row, float x,
                       float half_width, RowCrossingLanes *crossings) {
    BracketLanes brackets;
    FOR_LANES (lane)
        put_bracket(&brackets, lane, calm_bracket(rows, upright, min_i(row + lane, rows.count - 1), x));
    NO_UNROLL for (int step = 0, astray = 1; astray && step < CROSSING_STEPS; step++) {
        astray = 0;
        FOR_LANES (lane) {
            Bracket bracket = step_bracket(places, rows, min_i(row + lane, rows.count - 1), x,
                                           get_bracket(&brackets, lane), step);
            put_bracket(&brackets, lane, bracket);
            astray |= abs_f(bracket.part - 0.5f) > BRACKET_REACH;
        }
    }
    FOR_LANES (lane)
        put_crossing(crossings, lane,
                     crossing_in(places, rows, min_i(row + lane, rows.count - 1), x, half_width,
                                 get_bracket(&brackets, lane)));
}

#endif
