// The surf, a stereo sample a lane. A sample depends only on its number.
// variant: LOOPS=1
#include "sea/clock.h"
#include "sea/surface_lanes.h"
#include "sound/surf.h"

DECLARE_LANES(FixedPoint, point)
DECLARE_LANES(NoiseClock, clock)
DECLARE_LANES(Stereo, stereo)

FN FixedPoint eye_at(Instant instant) {
    FixedPoint point = {0, 0,
                        (I64)instant.second * (1 << FIXED_PLACES) + (instant.part >> (32 - FIXED_PLACES))};
    return point;
}

FN void sum_waves(SoundPlan plan, WaveTable table, GLOBAL const WaveRates *rates, const FixedPointLanes *eyes,
                  SurfaceLanes *waters) {
    FOR_LANES (lane)
        UNROLL for (int ear = 0; ear < EARS; ear++) put_surface(&waters[ear], lane, calm_surface());
    for (int i = 0; i < plan.waves; i++) {
        Wave wave = WAVE_AT(table, i);
        WaveRates rate = {0, 0, rates[i].time};
        FOR_LANES (lane) {
            float angle = angle_at(rate, get_point(eyes, lane));
            UNROLL for (int ear = 0; ear < EARS; ear++) {
                V2 rest = plan.ears[ear];
                put_surface(&waters[ear], lane,
                            add_wave(get_surface(&waters[ear], lane), wave, angle + wave_angle(wave, rest),
                                     length2(rest)));
            }
        }
    }
}

KERNEL sound(SoundPlan plan, WaveTable table, GLOBAL const WaveRates *rates, GLOBAL Stereo *samples) {
    int first = GROUP_X * GROUP_LANES + FIRST_LANE;
    FixedPointLanes eyes;
    NoiseClockLanes clocks;
    for (int lane = 0; lane < LANES; lane++) {
        put_point(&eyes, lane, eye_at(instant_of(plan, plan.first + first + lane)));
        put_clock(&clocks, lane, noise_clock(plan, plan.first + first + lane));
    }
    SurfaceLanes waters[EARS];
    sum_waves(plan, table, rates, &eyes, waters);
    StereoLanes mixes;
    FOR_LANES (lane) {
        NoiseClock clock = get_clock(&clocks, lane);
        float rumble = rumble_of(plan, clock, get_surface(&waters[SURF_EARS], lane));
        Stereo sum = {rumble, rumble};
        UNROLL for (int ear = 0; ear < SURF_EARS; ear++) {
            sum = add_hiss(sum, plan, clock, ear, get_surface(&waters[ear], lane));
        }
        float gain = gain_at(plan, clock.now);
        Stereo mix = {soft_limit(sum.left) * gain, soft_limit(sum.right) * gain};
        put_stereo(&mixes, lane, mix);
    }
    for (int lane = 0; lane < LANES && first + lane < plan.count; lane++)
        samples[plan.place + first + lane] = get_stereo(&mixes, lane);
}
