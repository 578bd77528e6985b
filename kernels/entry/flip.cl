// FLIP, squared error and pixels off, for one band: filter_across, then filter_down.
// What passes between them is stored in blocks of GROUP_LANES columns, a row after a row and like fields
// adjacent, so that filtering down reads one run of memory.
#include "metrics/perception.h"
#include "util/lanes.h"

DECLARE_LANES(FlipSeen, seen)

#define ACROSS_ROW ((int)(sizeof(FlipAcross) / 4) * GROUP_LANES)
#define SEEN_WORDS ((int)(sizeof(FlipSeen) / 4))
#define SPAN_COLUMNS ((FLIP_SPAN + 2 * FLIP_RADIUS + GROUP_LANES - 1) / GROUP_LANES * GROUP_LANES)

enum { ACHROMATIC, RED_GREEN, BLUE_WIDE, BLUE_NARROW, SMOOTH, SLOPE, BEND }; // FlipAcross's fields

// Each applies one side's `weights` to the values at `step` times -FLIP_RADIUS to FLIP_RADIUS from `centre`.
#define DECLARE_FILTERS(SPACE, suffix)                                                                       \
    FN float blur_##suffix(const float *weights, SPACE const float *centre, int step) {                      \
        float sum = weights[0] * centre[0];                                                                  \
        UNROLL for (int i = 1; i <= FLIP_RADIUS; i++) {                                                      \
            sum += weights[i] * (centre[i * step] + centre[-i * step]);                                      \
        }                                                                                                    \
        return sum;                                                                                          \
    }                                                                                                        \
    FN float slope_##suffix(const float *weights, SPACE const float *centre, int step) {                     \
        float sum = 0.0f;                                                                                    \
        UNROLL for (int i = 1; i <= FLIP_RADIUS; i++) {                                                      \
            sum += weights[i] * (centre[i * step] - centre[-i * step]);                                      \
        }                                                                                                    \
        return sum;                                                                                          \
    }                                                                                                        \
    /* The weights sum to 0, so the centre's is implied, and a flat area gives exactly 0. */                 \
    FN float bend_##suffix(const float *weights, SPACE const float *centre, int step) {                      \
        float sum = 0.0f;                                                                                    \
        UNROLL for (int i = 1; i <= FLIP_RADIUS; i++) {                                                      \
            sum += weights[i] * (centre[i * step] + centre[-i * step] - 2.0f * centre[0]);                   \
        }                                                                                                    \
        return sum;                                                                                          \
    }
DECLARE_FILTERS(LOCAL, across)
DECLARE_FILTERS(GLOBAL, down)

FN int channel_of(U32 pixel, int channel) {
    return (int)(pixel >> (8 * channel) & 255u);
}

// `row` counts from FLIP_RADIUS rows above the band.
FN int across_index(FlipBand band, int block, int row) {
    return (block * (band.rows + 2 * FLIP_RADIUS) + row) * ACROSS_ROW + FIRST_LANE;
}

// A group takes FLIP_SPAN columns of one row. Past the image's edges, the edge pixels repeat.
KERNEL filter_across(FlipBand band, FlipFilters filters, GLOBAL const float *linear_levels,
                     GLOBAL const U32 *pixels, GLOBAL float *across) {
    SHARED float achromatic[SPAN_COLUMNS], red_green[SPAN_COLUMNS], blue[SPAN_COLUMNS];
    int row = min_i(max_i(GROUP_Y - FLIP_RADIUS, -band.above), band.rows + band.below - 1) + band.above;
    int left = GROUP_X * FLIP_SPAN;
    for (int first = FIRST_LANE; first < FLIP_SPAN + 2 * FLIP_RADIUS; first += GROUP_LANES)
        FOR_LANES (lane) {
            int column = min_i(max_i(left + first + lane - FLIP_RADIUS, 0), band.width - 1);
            U32 pixel = pixels[row * band.width + column];
            V3 opponent = opponent_of_xyz(
                xyz_of_rgb(v3(linear_levels[channel_of(pixel, 0)], linear_levels[channel_of(pixel, 1)],
                              linear_levels[channel_of(pixel, 2)])));
            achromatic[first + lane] = opponent.x;
            red_green[first + lane] = opponent.y;
            blue[first + lane] = opponent.z;
        }
    GROUP_BARRIER();
    for (int first = 0; first < FLIP_SPAN; first += GROUP_LANES) {
        GLOBAL float *out = across + across_index(band, (left + first) / GROUP_LANES, GROUP_Y);
        FOR_LANES (lane) {
            int at = first + FIRST_LANE + lane + FLIP_RADIUS;
            out[ACHROMATIC * GROUP_LANES + lane] = blur_across(filters.achromatic, achromatic + at, 1);
            out[RED_GREEN * GROUP_LANES + lane] = blur_across(filters.red_green, red_green + at, 1);
            out[BLUE_WIDE * GROUP_LANES + lane] = blur_across(filters.blue_wide, blue + at, 1);
            out[BLUE_NARROW * GROUP_LANES + lane] = blur_across(filters.blue_narrow, blue + at, 1);
            out[SMOOTH * GROUP_LANES + lane] = blur_across(filters.smooth, achromatic + at, 1);
            out[SLOPE * GROUP_LANES + lane] = slope_across(filters.slope, achromatic + at, 1);
            out[BEND * GROUP_LANES + lane] = bend_across(filters.bend, achromatic + at, 1);
        }
    }
}

FN FlipSeen see(const FlipFilters *filters, GLOBAL const float *at, U32 pixel) {
    V3 opponent = v3(blur_down(filters->achromatic, at + ACHROMATIC * GROUP_LANES, ACROSS_ROW),
                     blur_down(filters->red_green, at + RED_GREEN * GROUP_LANES, ACROSS_ROW),
                     blur_down(filters->blue_wide, at + BLUE_WIDE * GROUP_LANES, ACROSS_ROW) +
                         blur_down(filters->blue_narrow, at + BLUE_NARROW * GROUP_LANES, ACROSS_ROW));
    FlipSeen seen;
    seen.colour = hunt_lab_of_rgb(rgb_of_xyz(xyz_of_opponent(opponent)));
    seen.edge = length2(v2(blur_down(filters->smooth, at + SLOPE * GROUP_LANES, ACROSS_ROW),
                           slope_down(filters->slope, at + SMOOTH * GROUP_LANES, ACROSS_ROW)));
    seen.point = length2(v2(blur_down(filters->smooth, at + BEND * GROUP_LANES, ACROSS_ROW),
                            bend_down(filters->bend, at + SMOOTH * GROUP_LANES, ACROSS_ROW)));
    seen.pixel = pixel;
    return seen;
}

FN FlipSeen recall(GLOBAL const U32 *words) {
    FlipSeenWords item;
    UNROLL for (int i = 0; i < SEEN_WORDS; i++) item.words[i] = words[i * GROUP_LANES];
    return item.value;
}

FN FlipSums judge(FlipSeen expected, FlipSeen actual, float largest, int off_levels) {
    FlipSums sums = {flip_error(expected, actual, largest), 0u, 0u};
    UNROLL for (int channel = 0; channel < 3; channel++) {
        int gap = channel_of(expected.pixel, channel) - channel_of(actual.pixel, channel);
        sums.squares += (U32)(gap * gap);
        sums.off |= (U32)(gap * gap > off_levels * off_levels);
    }
    return sums;
}

// A group takes FLIP_RUN rows of one block. One kernel both remembers and judges, so that equal images are
// seen with equal rounding. Sums are taken in a fixed order.
KERNEL filter_down(FlipBand band, FlipFilters filters, GLOBAL const U32 *pixels, GLOBAL const float *across,
                   GLOBAL U32 *reference, GLOBAL unsigned char *map, GLOBAL FlipSums *group_sums) {
    SHARED float flips[GROUP_LANES];
    SHARED U32 squares[GROUP_LANES], offs[GROUP_LANES];
    FOR_LANES (lane) {
        flips[FIRST_LANE + lane] = 0.0f;
        squares[FIRST_LANE + lane] = offs[FIRST_LANE + lane] = 0u;
    }
    int block = GROUP_Y, first_column = block * GROUP_LANES + FIRST_LANE;
    float largest = largest_colour_distance();
    for (int row = GROUP_X * FLIP_RUN; row < min_i((GROUP_X + 1) * FLIP_RUN, band.rows); row++) {
        GLOBAL const float *centre = across + across_index(band, block, row + FLIP_RADIUS);
        GLOBAL const U32 *line = pixels + (row + band.above) * band.width + first_column;
        GLOBAL U32 *kept = reference + (block * band.rows + row) * SEEN_WORDS * GROUP_LANES + FIRST_LANE;
        FlipSeenLanes seen;
        FOR_LANES (lane)
            put_seen(&seen, lane,
                     see(&filters, centre + lane, first_column + lane < band.width ? line[lane] : 0u));
        if (band.is_reference) {
            UNROLL for (int i = 0; i < SEEN_WORDS; i++) {
                FOR_LANES (lane)
                    kept[i * GROUP_LANES + lane] = seen.words[i][lane];
            }
            continue;
        }
        float errors[LANES];
        FOR_LANES (lane) {
            FlipSums sums = judge(recall(kept + lane), get_seen(&seen, lane), largest, band.off_levels);
            errors[lane] = first_column + lane < band.width ? sums.flip : 0.0f;
            flips[FIRST_LANE + lane] += errors[lane];
            squares[FIRST_LANE + lane] += sums.squares;
            offs[FIRST_LANE + lane] += sums.off;
        }
        for (int lane = 0; map && lane < min_i(LANES, band.width - first_column); lane++)
            map[row * band.width + first_column + lane] = (unsigned char)(errors[lane] * 255.0f + 0.5f);
    }
    GROUP_BARRIER();
    if (ITEM != 0)
        return;
    FlipSums total = {0.0f, 0u, 0u};
    for (int i = 0; i < GROUP_LANES; i++) {
        total.flip += flips[i];
        total.squares += squares[i];
        total.off += offs[i];
    }
    group_sums[block * ((band.rows + FLIP_RUN - 1) / FLIP_RUN) + GROUP_X] = total;
}
