// The exact pictures that cases are judged against.
#include "bench/check/picture.h"

#include "failure.h"

enum { ORACLE_PIXELS = 1000, ORACLE_SEED = 1 };
// Of 1,000 pixels. At the 0.02 % that an exact method may have, more are off once in a thousand pictures.
enum { MOST_OFF = 2 };
// The Metal shader at grid 6144 is within 80 dB of grid 12288.
enum { FINE_SQUARES_A_PIXEL = 8, LEAST_FINE_GRID = 512, MOST_FINE_GRID = 6144 };

bool wrong_picture(const BenchCase *bench_case, trc_error *error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *how = g_strdup_vprintf(format, values);
    va_end(values);
    return trc_fail(error, TRC_ERROR_DEVICE,
                    "wrong picture by %s: %s; look at it with `trochoid render`, and update the driver",
                    trc_method_name(bench_case->frame.method), how);
}

void exact_pictures_serve(Bench *bench, const BenchCase *bench_case) {
    char *family = case_family(bench_case);
    if (g_strcmp0(family, bench->family) != 0)
        g_hash_table_remove_all(bench->exact);
    g_free(bench->family);
    bench->family = family;
}

static bool agrees_with_oracle(const BenchCase *march, const uint8_t *rgba, trc_error *error) {
    g_autoptr(Oracle) oracle = oracle_new(march->scene, &march->frame, error);
    if (!oracle)
        return false;
    g_auto(OracleSample) sample = oracle_sample(oracle, ORACLE_PIXELS, ORACLE_SEED);
    const Agreement found = agreement_with_sample(&sample, rgba);
    return (found.off <= MIN(MOST_OFF, found.pixels / 2) &&
            agreement_psnr_without_off(&found) >= EXACT_PSNR) ||
           wrong_picture(march, error,
                         "%zu of %zu pixels are off from the brute-force intersector's, at %.1f dB",
                         found.off, found.pixels, agreement_psnr(&found));
}

int shader_fine_grid(const trc_frame *frame) {
    return CLAMP(FINE_SQUARES_A_PIXEL * MAX(frame->width, frame->height), LEAST_FINE_GRID, MOST_FINE_GRID);
}

static const uint8_t *draw_by_shader(Bench *bench, BenchCase fine, trc_error *error) {
    g_autoptr(trc_scene) scene = scene_with(fine.scene, "grid", shader_fine_grid(&fine.frame));
    fine.scene = scene;
    return case_run(bench, &fine, fine.frame.time, error);
}

static const uint8_t *draw_by_march(Bench *bench, BenchCase march, trc_error *error) {
    march.frame.method = TRC_METHOD_MARCH;
    double compile_seconds = 0;
    const uint8_t *rgba = case_compile(bench, &march, &compile_seconds, error)
                              ? case_run(bench, &march, march.frame.time, error)
                              : NULL;
    // The oracle has one ray a pixel. Callers check that picture first.
    const bool trusted = bench->trusts_march || march.frame.samples > 1;
    return rgba && (trusted || agrees_with_oracle(&march, rgba, error)) ? rgba : NULL;
}

trc_reference *exact_picture(Bench *bench, const BenchCase *bench_case, trc_error *error) {
    const trc_frame *frame = &bench_case->frame;
    const bool by_shader = trc_frame_has_shader(bench_case->scene, frame);
    g_autofree char *name =
        g_strdup_printf("%a %a %d %d %d", frame->time, trc_scene_number(bench_case->scene, "foam"),
                        frame->samples, by_shader, bench->trusts_march);
    trc_reference *exact = g_hash_table_lookup(bench->exact, name);
    if (exact)
        return exact;
    const uint8_t *rgba = (by_shader ? draw_by_shader : draw_by_march)(bench, *bench_case, error);
    exact = rgba ? trc_reference_new(bench->renderer, rgba, frame->width, frame->height, error) : NULL;
    if (exact)
        g_hash_table_insert(bench->exact, g_steal_pointer(&name), exact);
    return exact;
}
