#include "sea/detail.h"

#include "sea/sine_sum.h"

static void spread_add(Spread *spread, V2 heading, float weight) {
    spread->xx += weight * heading.x * heading.x;
    spread->xz += weight * heading.x * heading.z;
    spread->zz += weight * heading.z * heading.z;
}

static float spread_along(Spread spread, V2 way) {
    return MAX(way.x * (spread.xx * way.x + 2.0f * spread.xz * way.z) + spread.zz * way.z * way.z, 0.0f);
}

static void add_steepness(RangeDetail *detail, Wave wave, float left) {
    float k = length2(wave.k), pinch = left * k * length2(wave_sway(wave)), slope = left * k * wave.amplitude;
    float steepness = length2(v2(pinch, slope)) + 1e-20f;
    V2 heading = scale2(wave.k, 1.0f / k);
    spread_add(&detail->steepness, heading, steepness);
    spread_add(&detail->pinch_share, heading, pinch * pinch / steepness);
    spread_add(&detail->pinch_squares, heading, pinch * pinch);
    spread_add(&detail->slope_squares, heading, slope * slope);
    detail->slope_share += slope * slope / steepness;
}

static RangeDetail detail_at(const Wave *waves, int count, float range) {
    RangeDetail detail = {.range = range};
    double slopes = 0, heights = 0, moves = 1e-30;
    for (const Wave *wave = waves; wave < waves + count; wave++) {
        float presence = wave->fade_bias + wave->fade_slope * range;
        if (presence <= 0.0f)
            break;
        double k_squared = dot2(wave->k, wave->k), left = smoothstep01(MIN(presence, 1.0f));
        double weight = left * left * k_squared * k_squared * k_squared;
        float height_squared = wave->amplitude * wave->amplitude;
        heights += weight * height_squared;
        double move = weight * MAX(height_squared, dot2(wave_sway(*wave), wave_sway(*wave)));
        moves += move;
        slopes += move * k_squared;
        add_steepness(&detail, *wave, (float)left);
    }
    detail.slope = (float)sqrt(slopes);
    detail.height = (float)sqrt(heights);
    detail.wavenumber = (float)sqrt(slopes / moves);
    return detail;
}

SeaDetail sea_detail_of(const Wave *waves, int count, double first_fade, double last_fade) {
    SeaDetail detail = {.ranges = {detail_at(waves, count, 0.0f)}};
    // Where some waves never fade, the ranges still follow those that do, for this many octaves.
    const double start = isfinite(first_fade) ? first_fade : 1,
                 octaves = isfinite(last_fade) ? log2(last_fade / start) : 14;
    double range = start, growth = exp2(octaves / (DETAIL_RANGES - 2));
    for (int i = 1; i < DETAIL_RANGES; i++, range *= growth)
        detail.ranges[i] = detail_at(waves, count, (float)range);
    return detail;
}

const RangeDetail *sea_detail_within(const SeaDetail *detail, float range) {
    int next = 1;
    while (next < DETAIL_RANGES && detail->ranges[next].range <= range)
        next++;
    return &detail->ranges[next - 1];
}

// With c as its heading's part across the plane, a wave adds |c| hypot(c P, tilt A). The Cauchy-Schwarz
// inequality bounds their sum.
float sea_softness(const RangeDetail *detail, V2 across, float tilt, float deviations) {
    float shares = spread_along(detail->pinch_share, across) + tilt * tilt * detail->slope_share;
    SineSum sum = {sqrtf(spread_along(detail->steepness, across) * shares),
                   spread_along(detail->pinch_squares, across) +
                       tilt * tilt * spread_along(detail->slope_squares, across)};
    return sine_sum_bound(sum, deviations);
}
