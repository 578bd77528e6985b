// The sea for items that each have their own place and time. A float would lose their phases within minutes,
// so they are kept as 64-bit fractions of a turn, which wrap by themselves.
#ifndef SEA_TIMED_H
#define SEA_TIMED_H

#include "sea/invert.h"
#include "sea/sum.h"

// Metres and seconds carry this many binary places; turns a metre and turns a second carry the rest of 64.
#define FIXED_PLACES 24

// A place, relative to the eye, and a time.
STRUCT(FixedPoint) {
    I64 x, z, time;
};

// How fast a wave's phase turns along each of those.
STRUCT(WaveRates) {
    U64 x, z, time;
};

ALIGNED_STRUCT(TimedWave, 16) {
    Wave wave; // at time 0
    Squash squash;
    float frequency; // rad/s
    WaveRates rates;
};

STRUCT(TimedSea) {
    GLOBAL const TimedWave *waves;
    int count;
};

DECLARE_LANES(FixedPoint, point)

FN float fixed_to_float(I64 value) {
    return (float)value * (1.0f / (float)(1 << FIXED_PLACES));
}

// A wave's phase at the origin and time 0, and how it turns from there.
STRUCT(WaveClock) {
    U64 start;
    WaveRates rates;
};

// In radians, within half a turn of zero. Every device rounds it alike.
FN float phase_at(WaveClock clock, FixedPoint point) {
    U64 turns = clock.start + clock.rates.x * (U64)point.x + clock.rates.z * (U64)point.z +
                clock.rates.time * (U64)point.time;
    return (float)(int)(U32)(turns >> 32) * ((2.0f * PI) / 4294967296.0f);
}

FN float angle_at(WaveRates rates, FixedPoint point) {
    WaveClock clock = {0, rates};
    return phase_at(clock, point);
}

FN V3 add_velocity(V3 velocity, TimedWave timed, float angle, float range) {
    float fade = wave_fade(timed.wave, range);
    V2 level = scale2(timed.wave.pinch, pinch_share(timed.wave, fade) * fast_sin(angle));
    return along(velocity, v3(level.x, -fade * timed.wave.amplitude * fast_cos(angle), level.z),
                 timed.frequency);
}

// The surface and its velocity at the rest points that lie `offsets` from `points`.
FN void scattered_surfaces(TimedSea sea, const FixedPointLanes *points, const V2Lanes *offsets,
                           SurfaceLanes *surfaces, V3Lanes *velocities) {
    float ranges[LANES];
    FOR_LANES (lane) {
        FixedPoint point = get_point(points, lane);
        ranges[lane] =
            length2(add2(v2(fixed_to_float(point.x), fixed_to_float(point.z)), get_v2(offsets, lane)));
        put_surface(surfaces, lane, calm_surface());
        put_v3(velocities, lane, v3(0.0f, 0.0f, 0.0f));
    }
    for (int i = 0; i < sea.count; i++) {
        TimedWave timed = sea.waves[i];
        FOR_LANES (lane) {
            float angle = angle_at(timed.rates, get_point(points, lane)) +
                          wave_angle(timed.wave, get_v2(offsets, lane));
            put_surface(surfaces, lane,
                        add_wave(get_surface(surfaces, lane), timed.wave, timed.squash, angle, ranges[lane]));
            put_v3(velocities, lane, add_velocity(get_v3(velocities, lane), timed, angle, ranges[lane]));
        }
    }
}

// The surface at a few rest points that all lanes share, and so fade once, at each lane's time. `count` is a
// constant.
FN void moored_surfaces(TimedSea sea, const FixedPointLanes *times, const V2 *rests, int count,
                        SurfaceLanes *surfaces) {
    FOR_LANES (lane)
        UNROLL for (int j = 0; j < count; j++) put_surface(&surfaces[j], lane, calm_surface());
    for (int i = 0; i < sea.count; i++) {
        TimedWave timed = sea.waves[i];
        WaveRates rates = {0, 0, timed.rates.time};
        FOR_LANES (lane) {
            float angle = angle_at(rates, get_point(times, lane));
            UNROLL for (int j = 0; j < count; j++) {
                put_surface(&surfaces[j], lane,
                            add_wave(get_surface(&surfaces[j], lane), timed.wave, timed.squash,
                                     angle + wave_angle(timed.wave, rests[j]), length2(rests[j])));
            }
        }
    }
}

#endif
