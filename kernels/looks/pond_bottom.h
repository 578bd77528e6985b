// The pond's sand and pebbles, and the pattern that stands in for caustics. Points are in world metres, and
// `footprint` is the width of a pixel there.
// Its unnamed colours, scales and weights are chosen by eye.
#ifndef LOOKS_POND_BOTTOM_H
#define LOOKS_POND_BOTTOM_H

#include "looks/daylight.h"
#include "util/noise.h"

// Lays one pebble in `share` of the cells over `under`. `lean` points to the sun, and is longer the lower it
// is.
FN V3 add_pebbles(V3 under, V2 point, float cells_a_pixel, float share, V2 lean) {
    V2 cell = cell_of(point);
    U32 bits = cell_hash(cell);
    float size = hash_share(bits, 0x632be5abu), radius = 0.14f + 0.22f * size * size;
    V2 stray = v2(hash_share(bits, 0x1b873593u) - 0.5f, hash_share(bits, 0xcc9e2d51u) - 0.5f);
    V2 off = along2(along2(add2(point, v2(-0.5f, -0.5f)), cell, -1.0f), stray, 2.7f * radius - 1.0f);
    off = scale2(off, fast_rcp(radius));
    V2 narrow = v2(hash_share(bits, 0x27d4eb2fu) - 0.5f, hash_share(bits, 0x165667b1u) - 0.5f);
    V2 dome = along2(off, narrow, 2.2f * dot2(off, narrow));
    float reach = length2(dome), soft = 0.04f + cells_a_pixel * fast_rcp(radius);
    float shown = clamp01(12.0f * (share - hash_share(bits, 1u))) * resolved(2.0f * cells_a_pixel);
    float shadow =
        smoothstep_f(1.15f, 0.7f, length2(along2(dome, lean, 0.25f))) * smoothstep_f(1.35f, 1.0f, reach);
    float tone = hash_share(bits, 0x7feb352du);
    V3 stone = lerp3(v3(0.17f, 0.16f, 0.14f), v3(0.3f, 0.18f, 0.1f), hash_share(bits, 0x846ca68bu));
    stone = lerp3(scale(stone, 0.5f + tone), v3(0.62f, 0.6f, 0.54f), smoothstep_f(0.7f, 1.0f, tone));
    float lit =
        max_f(0.3f + 0.75f * fast_sqrt(clamp01(1.0f - reach * reach)) + 0.5f * dot2(dome, lean), 0.15f);
    return lerp3(scale(under, 1.0f - 0.6f * shown * shadow), scale(stone, lit),
                 shown * clamp01(0.5f + (1.0f - reach) * fast_rcp(soft)));
}

FN V3 sand_albedo(V2 point, float footprint) {
    float grain = 0.3f * resolved(70.0f * footprint) * smooth_noise(next_octave(point, 70.0f));
    grain += 0.14f * resolved(17.0f * footprint) * smooth_noise(scale2(point, 17.0f));
    return scale(v3(0.52f, 0.42f, 0.26f), 1.0f + grain);
}

FN V3 bottom_albedo(V2 point, float footprint, V2 lean) {
    float drift = smooth_noise(scale2(point, 0.8f)), bank = smooth_noise(next_octave(point, 1.9f));
    float ridges = fast_sin(21.0f * point.x + 13.0f * point.z + 11.0f * drift + 5.0f * bank);
    V3 sand = scale(sand_albedo(point, footprint),
                    1.0f + 0.25f * drift + 0.08f * ridges * resolved(6.0f * footprint));
    sand = add_pebbles(sand, next_octave(point, 11.0f), 11.0f * footprint, 0.22f - 0.9f * drift - 0.4f * bank,
                       next_octave(lean, 1.0f));
    return add_pebbles(sand, scale2(point, 3.9f), 3.9f * footprint, 0.42f - 0.9f * drift, lean);
}

// Sunlight on the bottom as a multiple of its mean: two nets of bright lines that writhe as `clock` turns.
FN float caustic_pattern(V2 point, float footprint, float clock) {
    V2 sway = v2(fast_sin(3.1f * point.z + 1.3f * point.x + clock),
                 fast_sin(2.7f * point.x - 1.1f * point.z - clock));
    V2 shiver = v2(fast_sin(9.7f * point.z - 4.0f * point.x - 2.0f * clock + 1.5f * sway.z),
                   fast_sin(8.3f * point.x + 5.0f * point.z + 3.0f * clock + 1.5f * sway.x));
    V2 wide = along2(along2(scale2(point, 2.7f), sway, 0.3f), shiver, 0.1f);
    V2 fine = along2(along2(next_octave(point, 4.3f), sway, -0.45f), rightward(shiver), 0.14f);
    float sharp = resolved(14.0f * footprint);
    float first = cell_walls(wide, 6.0f + 8.0f * sharp), second = cell_walls(fine, 5.0f + 5.0f * sharp);
    float pattern = 0.62f + 11.0f * first * first * first + 5.0f * second * second * second;
    return lerp(1.0f, pattern, resolved(4.0f * footprint));
}

#endif
