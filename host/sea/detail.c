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

// A whole wave's terms of the sums in RangeDetail.
typedef struct WaveTerms {
    V2 heading;
    float steepness, pinch_share, pinch_square, slope_square, slope_share;
    double slopes, heights, moves; // squares of third derivatives
} WaveTerms;

static WaveTerms terms_of(Wave wave) {
    float k = length2(wave.k), pinch = k * length2(wave_sway(wave)), slope = k * wave.amplitude;
    float steepness = length2(v2(pinch, slope)) + 1e-20f, height_squared = wave.amplitude * wave.amplitude;
    double k_squared = dot2(wave.k, wave.k), weight = k_squared * k_squared * k_squared;
    double move = weight * MAX(height_squared, dot2(wave_sway(wave), wave_sway(wave)));
    return (WaveTerms){.heading = scale2(wave.k, 1.0f / k),
                       .steepness = steepness,
                       .pinch_share = pinch * pinch / steepness,
                       .pinch_square = pinch * pinch,
                       .slope_square = slope * slope,
                       .slope_share = slope * slope / steepness,
                       .slopes = move * k_squared,
                       .heights = weight * height_squared,
                       .moves = move};
}

static RangeDetail detail_at(const Wave *waves, const WaveTerms *terms, int count, float range) {
    RangeDetail detail = {.range = range};
    double slopes = 0, heights = 0, moves = 1e-30;
    for (int i = 0; i < count; i++) {
        float presence = waves[i].fade_bias + waves[i].fade_slope * range;
        if (presence <= 0.0f)
            break;
        const WaveTerms *whole = &terms[i];
        float left = smoothstep01(MIN(presence, 1.0f)), left_squared = left * left;
        slopes += left_squared * whole->slopes;
        heights += left_squared * whole->heights;
        moves += left_squared * whole->moves;
        spread_add(&detail.steepness, whole->heading, left * whole->steepness);
        spread_add(&detail.pinch_share, whole->heading, left * whole->pinch_share);
        spread_add(&detail.pinch_squares, whole->heading, left_squared * whole->pinch_square);
        spread_add(&detail.slope_squares, whole->heading, left_squared * whole->slope_square);
        detail.slope_share += left * whole->slope_share;
    }
    detail.slope = (float)sqrt(slopes);
    detail.height = (float)sqrt(heights);
    detail.wavenumber = (float)sqrt(slopes / moves);
    return detail;
}

SeaDetail sea_detail_of(const Wave *waves, int count, double first_fade, double last_fade) {
    g_autofree WaveTerms *terms = g_new(WaveTerms, (size_t)count);
    for (int i = 0; i < count; i++)
        terms[i] = terms_of(waves[i]);
    SeaDetail detail = {.ranges = {detail_at(waves, terms, count, 0.0f)}};
    // Where some waves never fade, the ranges still follow those that do, for this many octaves.
    const double start = isfinite(first_fade) ? first_fade : 1,
                 octaves = isfinite(last_fade) ? log2(last_fade / start) : 14;
    double range = start, growth = exp2(octaves / (DETAIL_RANGES - 2));
    for (int i = 1; i < DETAIL_RANGES; i++, range *= growth)
        detail.ranges[i] = detail_at(waves, terms, count, (float)range);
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
