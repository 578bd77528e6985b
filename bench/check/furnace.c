// The white furnace, which checks the path tracer on a case's own sea and camera.
#include "bench/check/picture.h"

#include "effects.h"

enum { FURNACE_SIDE = 48, FURNACE_SAMPLES = 64 };
static const double FURNACE_TOLERANCE = 0.02;
static const double ABOVE_ANY_WAVE = 100; // m

static bool mean_light(trc_path *path, double *mean, trc_error *error) {
    for (int taken = 0; taken < FURNACE_SAMPLES; taken = trc_path_frame(path).samples)
        if (!trc_path_refine(path, FURNACE_SAMPLES - taken, error))
            return false;
    g_autofree trc_path_pixel *pixels = g_new(trc_path_pixel, FURNACE_SIDE * FURNACE_SIDE);
    if (!trc_path_read(path, pixels, error))
        return false;
    *mean = 0;
    for (int i = 0; i < FURNACE_SIDE * FURNACE_SIDE; i++)
        *mean += (double)pixels[i].colour[1] / (FURNACE_SIDE * FURNACE_SIDE);
    return true;
}

bool furnace_check(Bench *bench, const BenchCase *bench_case, CaseRecord *record, trc_error *error) {
    static const char *const LOSSLESS[][2] = {{"path.sky", "uniform"},
                                              {"path.sky_file", "none"},
                                              {"water.absorption", "0,0,0"},
                                              {"water.scattering", "0"},
                                              {"water.bed", "1,1,1"}};
    g_autoptr(trc_scene) scene = trc_scene_copy(bench_case->scene);
    for (size_t i = 0; i < G_N_ELEMENTS(LOSSLESS); i++)
        trc_scene_set(scene, LOSSLESS[i][0], LOSSLESS[i][1], NULL);
    // The pond's sand cannot be made white, so its waves are checked over the plain bed.
    if (!(scene_effect(scene, trc_parameter_find("water.bed", NULL)).results & RESULT_PATH))
        trc_scene_set(scene, "look", "mirror", NULL);
    // Radiance under water is greater by the square of its index, so the eye is kept above it.
    double eye[3] = {0};
    trc_scene_get_numbers(scene, "camera.eye", eye, 3, NULL);
    trc_frame frame = {FURNACE_SIDE, FURNACE_SIDE, case_check_time(0), TRC_METHOD_MARCH, 1};
    if (!trc_frame_check(scene, &frame, NULL))
        eye[1] = ABOVE_ANY_WAVE;
    trc_scene_set_numbers(scene, "camera.eye", eye, 3, NULL);
    trc_path *path = trc_path_new(bench->renderer, scene, &frame, error);
    double mean = 0;
    const bool drawn = path && mean_light(path, &mean, error);
    trc_path_free(path);
    record->flip = NAN;
    return drawn && (fabs(mean - 1) <= FURNACE_TOLERANCE ||
                     wrong_picture(bench_case, error, "in a white furnace it gives %.3f, not 1", mean));
}
