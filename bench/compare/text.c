// The words that compare's table, sheet and page share.
#include "bench/compare/panel.h"

const double LEGEND_TICKS[LEGEND_TICK_COUNT] = {0, 0.01, 0.05, 0.1, 0.25, 0.5, 1};
const char ERRORS_EXPLAINED[] =
    "Unless noted, errors are measured against march, which follows each ray to the exact surface.";
const char TIMES_EXPLAINED[] = "A time is the device's median for this one frame, without reading it back.";

DifferenceText panel_difference_text(const Comparison *comparison, const Panel *panel) {
    return panel == comparison->panels->pdata[0] ? (DifferenceText){"-", "-", "-"}
                                                 : difference_text(panel->difference);
}

Size comparison_size(const Comparison *comparison) {
    return (Size){comparison->frame.width, comparison->frame.height};
}

char *comparison_title(const Comparison *comparison) {
    g_autofree char *name = g_utf8_make_valid(trc_scene_name(comparison->scene), -1);
    return g_strdup_printf("%s at %.10g s", name, comparison->frame.time);
}

char *comparison_subtitle(const Comparison *comparison) {
    const trc_frame *frame = &comparison->frame;
    g_autofree char *device = g_utf8_make_valid(comparison->device.name, -1);
    size_t waves = 0;
    trc_scene_waves(comparison->scene, &waves);
    return g_strdup_printf("%dx%d, %zu wave%s, %d sample%s a pixel, on %s (%s), by trochoid %s", frame->width,
                           frame->height, waves, waves == 1 ? "" : "s", frame->samples,
                           frame->samples == 1 ? "" : "s", device, comparison->device.id, trc_version());
}

char *panel_time_text(const Panel *panel) {
    double ms = 1e3 * panel->seconds;
    return panel->path ? g_strdup("not timed") : g_strdup_printf("%.*f ms", ms < 1 ? 3 : ms < 10 ? 2 : 1, ms);
}

void panel_add_note(Panel *panel, const char *note) {
    g_autofree char *earlier = panel->note;
    panel->note = g_strjoin(". ", note, earlier, NULL);
}
