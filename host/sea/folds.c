#include "sea/folds.h"

#include "failure.h"
#include "scene/scene.h"

#include <glib.h>
#include <math.h>

// Many waves seldom pinch together. This many standard deviations are passed at 3 points in 100,000.
static const double FOLD_DEVIATIONS = 4;
// A cusp is no fold, however it is rounded.
static const double CUSP = 1 + 1e-9;

// A sum of weights, each of which acts along its own heading.
typedef struct Tensor {
    double xx, xz, zz;
} Tensor;

static void add_along(Tensor *sum, const trc_wave *wave, double weight) {
    sum->xx += weight * wave->heading_x * wave->heading_x;
    sum->xz += weight * wave->heading_x * wave->heading_z;
    sum->zz += weight * wave->heading_z * wave->heading_z;
}

static double largest_eigenvalue(Tensor sum) {
    return (sum.xx + sum.zz) / 2 + hypot((sum.xx - sum.zz) / 2, sum.xz);
}

bool sea_check_unfolded(const trc_scene *scene, trc_error *error) {
    if (scene_settings(scene)->model != MODEL_LIST)
        return true;
    size_t count = 0;
    const trc_wave *waves = trc_scene_waves(scene, &count);
    Tensor most = {0}, variance = {0};
    for (const trc_wave *wave = waves; wave < waves + count; wave++) {
        double pinch = wave->pinch * wave->wavenumber;
        add_along(&most, wave, pinch);
        add_along(&variance, wave, pinch * pinch / 2);
    }
    double pinch = MIN(largest_eigenvalue(most), FOLD_DEVIATIONS * sqrt(largest_eigenvalue(variance)));
    if (pinch <= CUSP)
        return true;
    double fitting = scene_settings(scene)->choppy / pinch, step = pow(10, floor(log10(fitting)) - 1);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return trc_fail(error, TRC_ERROR_INPUT,
                    "these waves fold the water through itself, so that it has no one surface; "
                    "set choppy=%s or less, or render them by grid, or probe rest points",
                    g_ascii_formatd(text, sizeof text, "%.2g", floor(fitting / step) * step));
}
