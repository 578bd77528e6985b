// The sum of waves for compute kernels.
#ifndef SEA_SUM_LANES_H
#define SEA_SUM_LANES_H

#include "sea/invert.h"
#include "sea/sea.h"

// A kernel's first arguments, and the line that makes a Sea of them.
#define SEA_ARGUMENTS SeaConstants sea_constants, WaveTable sea_rows
#if SHARED_ROWS > 0
#define OPEN_SEA(sea)                                                                                        \
    SHARED Wave shared_rows[SHARED_ROWS];                                                                    \
    for (int i = ITEM; i < sea_constants.sum.blocks * WAVE_BLOCK + sea_constants.whitecaps.waves;            \
         i += GROUP_SIZE)                                                                                    \
        shared_rows[i] = sea_rows[i];                                                                        \
    GROUP_BARRIER();                                                                                         \
    Sea sea = sea_of(sea_constants, shared_rows)
#else
#define OPEN_SEA(sea) Sea sea = sea_of(sea_constants, sea_rows)
#endif

// The loop over the wave table lies outside the loop over lanes. Slices take turns at WHOLE_BLOCKS of it.
FN void sum_slice(Sea sea, const V2Lanes *rests, const float *ranges, int slice, int slices,
                  SurfaceLanes *surfaces) {
    FOR_LANES (lane)
        put_surface(surfaces, lane,
                    slice == slices - 1 ? sum_longest(sea, get_v2(rests, lane), ranges[lane])
                                        : calm_surface());
    float nearest = ranges[0], furthest = ranges[0];
    for (int lane = 1; MORE_WAVES && lane < LANES; lane++) {
        nearest = min_f(nearest, ranges[lane]);
        furthest = max_f(furthest, ranges[lane]);
    }
    int block = slice * WHOLE_BLOCKS;
    for (; blocks_are_whole(sea, block, furthest); block += slices * WHOLE_BLOCKS)
        FOR_LANES (lane)
            put_surface(surfaces, lane,
                        add_whole_blocks(get_surface(surfaces, lane), sea, block, get_v2(rests, lane)));
    for (; block_is_present(sea, block, nearest);
         block += 1 + (block % WHOLE_BLOCKS == WHOLE_BLOCKS - 1 ? (slices - 1) * WHOLE_BLOCKS : 0))
        FOR_LANES (lane)
            put_surface(
                surfaces, lane,
                add_fading_block(get_surface(surfaces, lane), sea, block, get_v2(rests, lane), ranges[lane]));
}

FN void sea_surfaces_at_detail(Sea sea, const V2Lanes *rests, const float *ranges, SurfaceLanes *surfaces) {
    sum_slice(sea, rests, ranges, 0, 1, surfaces);
}

FN void sea_slices(Sea sea, const V2Lanes *rests, int slice, int slices, SurfaceLanes *surfaces) {
    float ranges[LANES];
    FOR_LANES (lane)
        ranges[lane] = length2(get_v2(rests, lane));
    sum_slice(sea, rests, ranges, slice, slices, surfaces);
}

FN Surface joined_slices(Surface a, Surface b) {
    Surface sum = {add2(a.shift, b.shift), a.height + b.height, add2(a.slope, b.slope),
                   a.jxx + (b.jxx - 1.0f), a.jxz + b.jxz,       a.jzz + (b.jzz - 1.0f)};
    return sum;
}

// A group's items lie slice after slice. `parts` starts at the first slice's item for a point.
FN void join_slices(LOCAL const SurfaceLanes *parts, int slices, SurfaceLanes *surfaces) {
    *surfaces = parts[0];
    UNROLL for (int i = 1; i < slices; i++) {
        SurfaceLanes part = parts[i * (GROUP_SIZE / slices)];
        put_surface(surfaces, 0, joined_slices(get_surface(surfaces, 0), get_surface(&part, 0)));
    }
}

// As the eye sees them.
FN void sea_surfaces(Sea sea, const V2Lanes *rests, SurfaceLanes *surfaces) {
    sea_slices(sea, rests, 0, 1, surfaces);
}

// The same for a whole group of a GPU, whose items share out the waves as well as the points, so that points
// with many waves do not finish last. Only the first slice's items get their sums. `parts` has room for all.
FN void sliced_surfaces(Sea sea, const V2Lanes *rests, int slices, LOCAL SurfaceLanes *parts,
                        SurfaceLanes *surfaces) {
    int points = GROUP_SIZE / slices, slice = slices > 1 ? ITEM / points : 0;
    sea_slices(sea, rests, slice, slices, surfaces);
    if (slices == 1)
        return;
    parts[ITEM] = *surfaces;
    GROUP_BARRIER();
    if (slice == 0)
        join_slices(&parts[ITEM], slices, surfaces);
}

STRUCT(SurfaceTrio) {
    Surface before, middle, after;
};

// At a rest point, and a short step either way, for a sea with no table. Each wave is read once for all
// three.
FN SurfaceTrio sea_trio(Sea sea, V2 rest, V2 step) {
    SurfaceTrio trio = {calm_surface(), calm_surface(), calm_surface()};
    float range = length2(rest), further = dot2(rest, step) * fast_rcp(range + length2(step));
    UNROLL for (int i = 0; i < WAVES; i++) if (pair_is_present(sea, i, range - abs_f(further))) {
        Wave wave = sea.sum.longest[i];
        float angle = wave_angle(wave, rest), turn = dot2(wave.k, step);
        trio.before = add_wave(trio.before, wave, sea.sum.squashes[i], angle - turn, range - further);
        trio.middle = add_wave(trio.middle, wave, sea.sum.squashes[i], angle, range);
        trio.after = add_wave(trio.after, wave, sea.sum.squashes[i], angle + turn, range + further);
    }
    return trio;
}

#endif
