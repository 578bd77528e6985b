// Fast maths can change the foam's hash. The foam is then in other places, but there must be as much of it.
#include "bench/check/picture.h"

#include <stdlib.h>

enum { WIDTH = 160, HEIGHT = 90, PIXELS = WIDTH * HEIGHT, FINE_GRID = 384 };

static const double LEAST_OVERLAP = 0.6, COVER_TOLERANCE = 0.25;

static bool draw(Bench *bench, const BenchCase *sample, bool by_oracle, uint8_t *rgba, trc_error *error) {
    if (!by_oracle)
        return workload_of(sample)->run(bench->renderer, sample, sample->frame.time, rgba, error);
    g_autoptr(Oracle) oracle = oracle_new(sample->scene, &sample->frame, error);
    if (!oracle)
        return false;
    g_auto(OracleSample) all = oracle_sample(oracle, PIXELS, 0);
    memcpy(rgba, all.rgba, 4 * all.count);
    return true;
}

// How many levels of green the foam adds to each pixel.
static bool draw_cover(Bench *bench, BenchCase sample, bool by_oracle, uint8_t *cover, trc_error *error) {
    g_autofree uint8_t *with = g_malloc_n(PIXELS, 4);
    g_autofree uint8_t *without = g_malloc_n(PIXELS, 4);
    g_autoptr(trc_scene) bare = scene_with(sample.scene, "foam", 0);
    bool drawn = draw(bench, &sample, by_oracle, with, error);
    sample.scene = bare;
    drawn = drawn && draw(bench, &sample, by_oracle, without, error);
    for (size_t i = 0; drawn && i < PIXELS; i++)
        cover[i] = (uint8_t)abs(with[4 * i + 1] - without[4 * i + 1]);
    return drawn;
}

static bool judge_cover(const BenchCase *sample, const uint8_t *right, const uint8_t *found, FoamNoise *noise,
                        trc_error *error) {
    double right_sum = 0;
    double found_sum = 0;
    double common = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        right_sum += right[i];
        found_sum += found[i];
        common += MIN(right[i], found[i]);
    }
    if (!(fabs(found_sum / right_sum - 1) <= COVER_TOLERANCE))
        return wrong_picture(sample, error, "on `ocean`, its foam covers %.0f %% of what it should",
                             100 * found_sum / right_sum);
    *noise = common / (right_sum + found_sum - common) >= LEAST_OVERLAP ? FOAM_KEPT : FOAM_ALTERED;
    return true;
}

bool foam_survey(Bench *bench, const BenchCase *bench_case, trc_error *error) {
    const trc_method method = bench_case->frame.method;
    if (bench->methods[method].foam != FOAM_UNTRIED)
        return true;
    g_autoptr(trc_scene) ocean = trc_scene_open("ocean", error);
    if (!ocean)
        return false;
    g_autoptr(trc_scene) foamy = scene_with(ocean, "foam", 1);
    trc_scene_set_numbers(foamy, "grid", &(double){FINE_GRID}, 1, NULL);
    const BenchCase sample = {foamy, {WIDTH, HEIGHT, case_check_time(0), method, 1}, bench_case->workload};
    BenchCase exact = sample;
    exact.frame.method = TRC_METHOD_WALK;
    g_autofree uint8_t *right = g_malloc(PIXELS);
    g_autofree uint8_t *found = g_malloc(PIXELS);
    return draw_cover(bench, exact, method == TRC_METHOD_WALK, right, error) &&
           draw_cover(bench, sample, false, found, error) &&
           judge_cover(&sample, right, found, &bench->methods[method].foam, error);
}
