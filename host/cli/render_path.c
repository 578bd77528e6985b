#include "cli/render_path.h"

#include "cli/console.h"
#include "cli/destination.h"
#include "cli/interrupt.h"

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(trc_path, trc_path_free)

// Fewer samples say too little about the noise.
enum { FIRST_NOISE_CHECK = 16 };

bool names_exr(const char *path) {
    size_t length = strlen(path);
    return length >= 4 && g_ascii_strcasecmp(path + length - 4, ".exr") == 0;
}

void *pixels_new(const trc_frame *frame, size_t size, trc_error *error) {
    void *pixels = g_try_malloc_n((size_t)frame->width * (size_t)frame->height, size);
    if (!pixels)
        trc_fail(error, TRC_ERROR_MEMORY, "not enough memory for %dx%d pixels; give a smaller --size",
                 frame->width, frame->height);
    return pixels;
}

// The first parameter that makes the scenes' light differ, or NULL.
static const char *changed_key(const trc_scene *scene, const trc_scene *other) {
    static const char *const HARMLESS[] = {"path.exposure", "path.tone", NULL};
    for (size_t i = 0; trc_parameter_at(i); i++) {
        const char *key = trc_parameter_at(i)->key;
        char one[TRC_VALUE_TEXT_SIZE], two[TRC_VALUE_TEXT_SIZE];
        if (!g_strv_contains(HARMLESS, key) && trc_scene_get(scene, key, one, NULL) &&
            trc_scene_get(other, key, two, NULL) && !g_str_equal(one, two))
            return key;
    }
    return NULL;
}

static bool check_continued(const char *source, const trc_scene *scene, const trc_frame *frame,
                            PathGoal *goal, trc_error *error) {
    trc_image_record record = {0};
    if (names_exr(source) && !trc_image_read_record(source, &record, error))
        return false;
    g_autoptr(trc_scene) recorded = record.scene;
    if (!recorded || record.frame.method != TRC_METHOD_PATH)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "'%s' cannot be continued; give an .exr that --method path wrote", source);
    const char *change = frame->width != record.frame.width || frame->height != record.frame.height ? "--size"
                         : frame->time != record.frame.time                                         ? "--time"
                                                            : changed_key(scene, recorded);
    if (change)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "%s differs from that of '%s'; leave out the change, or --continue", change, source);
    if (record.sky_changed)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "path.sky_file has changed since '%s' was drawn; restore it, or leave out --continue",
                        source);
    goal->taken = record.frame.samples;
    return goal->samples >= goal->taken ||
           trc_fail(error, TRC_ERROR_INPUT, "'%s' has %d samples already; give --samples as the new total",
                    source, goal->taken);
}

bool path_goal(const Arguments *arguments, const trc_scene *scene, const trc_frame *frame, PathGoal *goal,
               trc_error *error) {
    static const char *const OWN[] = {"time-limit", "noise", "continue"};
    for (size_t i = 0; i < G_N_ELEMENTS(OWN); i++)
        if (frame->method != TRC_METHOD_PATH && option_given(arguments, OWN[i]))
            return trc_fail(error, TRC_ERROR_INPUT,
                            "--%s is for --method path; give that too, or leave it out", OWN[i]);
    *goal = (PathGoal){.samples = frame->samples};
    if (!option_number(arguments, "time-limit", 0.001, 1e7, &goal->seconds, error) ||
        !option_number(arguments, "noise", 1e-4, 1, &goal->noise, error))
        return false;
    bool continues = option_given(arguments, "continue");
    if (!option_given(arguments, "samples") && (goal->seconds > 0 || goal->noise > 0))
        goal->samples = TRC_MAX_SAMPLES;
    else if (!option_given(arguments, "samples") && continues)
        goal->samples = MIN(2 * frame->samples, TRC_MAX_SAMPLES);
    return !continues || check_continued(operand(arguments, 0), scene, frame, goal, error);
}

static bool restore(trc_path *path, const char *source, int taken, trc_error *error) {
    trc_frame frame = trc_path_frame(path);
    g_autofree trc_path_pixel *pixels = pixels_new(&frame, sizeof *pixels, error);
    return pixels && trc_image_read_layers(source, &frame, pixels, error) &&
           trc_path_restore(path, pixels, taken, error);
}

// The samples that would reach the noise, if it falls as their square root.
static bool predict_samples(trc_path *path, double noise, double *samples, trc_error *error) {
    trc_frame frame = trc_path_frame(path);
    g_autofree trc_path_pixel *pixels = pixels_new(&frame, sizeof *pixels, error);
    if (!pixels || !trc_path_read(path, pixels, error))
        return false;
    *samples = frame.samples * pow(trc_path_noise(&frame, pixels) / noise, 2);
    return true;
}

static bool refine(const Arguments *arguments, const PathGoal *goal, trc_path *path, trc_error *error) {
    g_auto(Progress) progress = progress_start(arguments, "Tracing");
    gint64 start = g_get_monotonic_time();
    double quiet_at = INFINITY, check_at = FIRST_NOISE_CHECK; // samples
    for (int taken = goal->taken; taken < goal->samples && taken < quiet_at;) {
        if (!trc_path_refine(path, goal->samples - taken, error))
            return false;
        taken = trc_path_frame(path).samples;
        if (goal->noise > 0 && taken >= check_at) {
            if (!predict_samples(path, goal->noise, &quiet_at, error))
                return false;
            check_at = MIN(quiet_at, 4.0 * taken);
        }
        double time_share =
            goal->seconds > 0 ? (double)(g_get_monotonic_time() - start) * 1e-6 / goal->seconds : 0;
        if (time_share >= 1 || interrupt_noted())
            break;
        progress_update(
            &progress, MAX(time_share, (taken - goal->taken) / (MIN(goal->samples, quiet_at) - goal->taken)));
    }
    return true;
}

static bool write_image(trc_path *path, const trc_scene *scene, const trc_device_info *device,
                        trc_output *output, trc_error *error) {
    trc_frame frame = trc_path_frame(path);
    if (names_exr(trc_output_path(output))) {
        g_autofree trc_path_pixel *pixels = pixels_new(&frame, sizeof *pixels, error);
        return pixels && trc_path_read(path, pixels, error) &&
               trc_image_write_layers(output, scene, &frame, device, pixels, error);
    }
    g_autofree uint8_t *rgba = pixels_new(&frame, 4, error);
    return rgba && trc_path_picture(path, rgba, error) &&
           trc_image_write_png(output, scene, &frame, device, rgba, error);
}

// A PNG holds too little to be continued, so an EXR is kept beside it. Failing that must not lose the PNG.
static void keep_unfinished(const Arguments *arguments, trc_path *path, const trc_scene *scene,
                            const trc_device_info *device, const trc_output *output) {
    const char *name = trc_output_path(output);
    g_autofree char *beside = g_strconcat(name, ".unfinished.exr", NULL);
    g_auto(Destination) out = {0};
    trc_error error = {0};
    if (names_exr(name) ||
        (destination_open(&out, beside, &error) && write_image(path, scene, device, out.file, &error) &&
         destination_commit(&out, &error)))
        remark(arguments, "stopped early; 'trochoid render %s --continue --samples N' carries on",
               names_exr(name) ? name : beside);
    else
        remark(arguments, "stopped early, and cannot be continued: %s", error.message);
}

bool path_draw(const Arguments *arguments, const PathGoal *goal, trc_renderer *renderer,
               const trc_scene *scene, trc_frame *frame, trc_output *output, trc_error *error) {
    g_autoptr(trc_path) path = trc_path_new(renderer, scene, frame, error);
    if (!path || (goal->taken > 0 && !restore(path, operand(arguments, 0), goal->taken, error)))
        return false;
    interrupt_postpone();
    const trc_device_info *device = trc_renderer_device(renderer);
    if (!refine(arguments, goal, path, error) || !write_image(path, scene, device, output, error))
        return false;
    *frame = trc_path_frame(path);
    if (interrupt_noted() && frame->samples < goal->samples && trc_output_leftover(output))
        keep_unfinished(arguments, path, scene, device, output);
    return true;
}
