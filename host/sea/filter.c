#include "sea/filter.h"

#include "render/view.h"

// A wave fades while its length falls from the first of these many footprints to the second.
static const double WHOLE_FOOTPRINTS = 5.5, GONE_FOOTPRINTS = 2.2;
// More samples resolve shorter waves, up to this many along a pixel's side.
static const double FINEST_SAMPLING = 2;
// m. A lower eye sees the faces of the waves, which lean toward it, no more obliquely than this one.
static const double LEAST_HEIGHT = 3;

Filter filter_of(const Settings *settings, const trc_frame *frame) {
    if (frame->method == TRC_METHOD_PATH)
        return (Filter){view_canvas(settings, frame, 0).pitch * settings->path.filter, fabs(settings->eye[1]),
                        true};
    if (!settings->filter)
        return (Filter){0};
    double pixel = view_canvas(settings, frame, 0).pitch / MIN(sqrt(frame->samples), FINEST_SAMPLING);
    return (Filter){pixel, MAX(settings->eye[1], 0), false};
}

// A pixel covers water that is pixel * range wide, and range / height times as long. Its footprint is the
// side of a square as large.
static double range_of_footprint(Filter filter, double footprint) {
    double wide_enough = footprint / filter.pixel;
    return MIN(wide_enough, cbrt(wide_enough * wide_enough * MAX(filter.height, LEAST_HEIGHT)));
}

trc_wave filtered_wave(Filter filter, trc_wave wave) {
    if (filter.pixel == 0)
        return wave;
    double length = 2 * G_PI / wave.wavenumber, height = filter.height;
    double whole = range_of_footprint(filter, length / WHOLE_FOOTPRINTS);
    double gone = range_of_footprint(filter, length / GONE_FOOTPRINTS);
    // Fades go by level distance. A wave may have begun to fade, or have gone, right under the eye.
    double start = -1, end = 0;
    if (gone > height) {
        end = sqrt(gone * gone - height * height);
        start =
            whole > height ? sqrt(whole * whole - height * height) : end * (whole - height) / (gone - height);
    }
    wave.fade_start = filter.alone ? start : MIN(wave.fade_start, start);
    wave.fade_end = filter.alone ? end : MIN(wave.fade_end, end);
    return wave;
}

trc_wave trc_frame_wave(const trc_scene *scene, const trc_frame *frame, trc_wave wave) {
    return filtered_wave(filter_of(scene_settings(scene), frame), wave);
}
