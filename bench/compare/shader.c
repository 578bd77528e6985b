// What --shader adds to `compare`. An edited shader may draw another sea than the scene's, so its grids are
// judged against its own picture at a very fine grid, and only that picture against `march`.
#include "bench/compare/panel.h"

// Several times what rounding and a GPU's fast sines leave between two pictures of one sea.
static const double SAME_SEA_FLIP = 0.01;

static bool is_by_shader(const Comparison *comparison, const Panel *panel) {
    return comparison->fine && !panel->path && panel->method == TRC_METHOD_RASTER;
}

const Panel *panel_reference(const Comparison *comparison, const Panel *panel) {
    return is_by_shader(comparison, panel) && panel != comparison->fine ? comparison->fine
                                                                        : comparison->panels->pdata[0];
}

// Metal's fast maths gives the shader's foam another pattern, which does not make it another sea.
static bool flip_without_foam(const Comparison *comparison, trc_renderer *renderer, double *flip,
                              trc_error *error) {
    g_autoptr(trc_scene) scene = trc_scene_copy(comparison->scene);
    trc_frame frame = comparison->frame;
    g_autofree uint8_t *rgba = new_pixels(comparison_size(comparison), 4, error);
    if (!rgba || !trc_scene_set(scene, "foam", "0", error) ||
        !trc_scene_set_numbers(scene, "grid", &(double){comparison->fine->grid}, 1, error) ||
        !trc_render(renderer, scene, &frame, rgba, error))
        return false;
    g_autoptr(trc_reference) marched = trc_reference_new(renderer, rgba, frame.width, frame.height, error);
    trc_difference difference;
    frame.method = TRC_METHOD_RASTER;
    if (!marched || !trc_render(renderer, scene, &frame, rgba, error) ||
        !trc_reference_compare(marched, rgba, &difference, NULL, error))
        return false;
    *flip = difference.flip;
    return true;
}

bool explain_shader(Comparison *comparison, trc_renderer *renderer, trc_error *error) {
    Panel *fine = comparison->fine;
    if (!fine)
        return true;
    double flip = fine->difference.flip;
    if (flip > SAME_SEA_FLIP && trc_scene_shader_follows(comparison->scene, "foam") &&
        !flip_without_foam(comparison, renderer, &flip, error))
        return false;
    if (flip > SAME_SEA_FLIP)
        panel_add_note(fine, "This shader does not draw the scene's sea; no grid causes this error");
    else if (fine->difference.flip > SAME_SEA_FLIP)
        panel_add_note(fine, "The scene's sea, but for its foam");
    g_autofree char *against = g_strconcat("Judged against ", fine->label, NULL);
    for (guint i = 0; i < comparison->panels->len; i++)
        if (panel_reference(comparison, comparison->panels->pdata[i]) == fine)
            panel_add_note(comparison->panels->pdata[i], against);
    return true;
}
