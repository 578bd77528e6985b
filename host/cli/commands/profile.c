// trochoid profile
#include "bench/compare/image.h"
#include "cli/console.h"
#include "cli/destination.h"
#include "cli/profile_report.h"

#include <math.h>

// The heat map lets this share of the pixels saturate, since the costliest few would dim the rest.
static const double HOTTEST_SHARE = 0.001;

typedef struct Outputs {
    char *trace_path, *heat_path; // NULL for one that is not wanted
    Destination trace, heat;
} Outputs;

static void outputs_clear(Outputs *outputs) {
    g_free(outputs->trace_path);
    g_free(outputs->heat_path);
    destination_discard(&outputs->trace);
    destination_discard(&outputs->heat);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outputs, outputs_clear)

static bool name_outputs(Outputs *outputs, const Arguments *arguments, const char *scene, trc_error *error) {
    if (!option_given(arguments, "output")) {
        outputs->trace_path = g_strconcat(scene, "-trace.json", NULL);
        outputs->heat_path = g_strconcat(scene, "-heat.png", NULL);
        return true;
    }
    const char *path = option_text(arguments, "output");
    g_autofree char *extension = extension_of(path);
    const bool is_heat = g_str_equal(extension, ".png");
    if (!is_heat && *extension && !g_str_equal(extension, ".json"))
        return trc_fail(error, TRC_ERROR_INPUT, "end '%s' with .json for the trace, or .png for the heat map",
                        path);
    *(is_heat ? &outputs->heat_path : &outputs->trace_path) = g_strdup(path);
    return true;
}

static bool open_output(Destination *file, const char *path, const Arguments *arguments, trc_error *error) {
    if (!path)
        return true;
    return option_given(arguments, "output") ? destination_open_result(file, arguments, error)
                                             : destination_open(file, path, error);
}

// A power of two that all but a few pixels are under.
static double heat_limit(const Profile *profile) {
    const double few = HOTTEST_SHARE * profile->frame.width * profile->frame.height;
    int bin = HISTOGRAM_BINS - 1;
    for (size_t above = profile->histogram[bin]; bin > 1 && (double)above <= few;)
        above += profile->histogram[--bin];
    return histogram_bin_start(bin + 1);
}

static bool write_heat(Destination *file, const Profile *profile, const float *counts, trc_error *error) {
    const Size size = {profile->frame.width, profile->frame.height};
    g_autofree uint8_t *rgba = new_pixels(size, 4, error);
    if (!rgba)
        return false;
    const double limit = heat_limit(profile);
    for (size_t i = 0; i < size_area(size); i++)
        error_colour((uint8_t)fmin(ceil(255 * counts[i] / limit), 255), &rgba[4 * i]);
    g_autoptr(GBytes) png = encode_pixels(rgba, size, error);
    if (png)
        fwrite(g_bytes_get_data(png, NULL), 1, g_bytes_get_size(png), file->stream);
    return png && destination_commit(file, error);
}

static bool write_outputs(Outputs *outputs, const Arguments *arguments, const Profile *profile,
                          const float *counts, trc_error *error) {
    if (outputs->trace_path) {
        print_json(outputs->trace.stream, profile_trace(profile));
        if (!destination_commit(&outputs->trace, error))
            return false;
        remark(arguments, "wrote %s, for Perfetto", outputs->trace_path);
    }
    if (!outputs->heat_path)
        return true;
    if (profile->work.evaluations == 0)
        return outputs->trace_path ||
               trc_fail(error, TRC_ERROR_INPUT,
                        "no evaluations were counted, so there is no heat map; ask for .json");
    if (!write_heat(&outputs->heat, profile, counts, error))
        return false;
    remark(arguments, "wrote %s, from black for no evaluations to pale yellow for %g or more",
           outputs->heat_path, heat_limit(profile));
    return true;
}

static bool measure(Profile *profile, const trc_scene *scene, const char *device, float *counts,
                    trc_error *error) {
    g_autoptr(trc_renderer) renderer =
        stages_measure(device, scene, &profile->frame, &profile->stages, error);
    if (!renderer || !trc_profile_work(renderer, scene, &profile->frame, counts, &profile->work, error))
        return false;
    profile->device = *trc_renderer_device(renderer);
    profile_digest(profile, counts);
    return true;
}

static bool run(const Arguments *arguments, trc_error *error) {
    g_autoptr(trc_scene) scene = arguments_scene(arguments, operand(arguments, 0), error);
    Profile profile = {.scene = scene ? trc_scene_name(scene) : NULL, .frame = trc_frame_defaults()};
    g_auto(Outputs) outputs = {0};
    if (!scene || !arguments_frame(arguments, &profile.frame, error) ||
        !trc_frame_check(scene, &profile.frame, error) ||
        !name_outputs(&outputs, arguments, profile.scene, error) ||
        !open_output(&outputs.trace, outputs.trace_path, arguments, error) ||
        !open_output(&outputs.heat, outputs.heat_path, arguments, error))
        return false;
    FILE *stream = summary_stream(option_text(arguments, "output"));
    g_autofree float *counts =
        (float *)new_pixels((Size){profile.frame.width, profile.frame.height}, sizeof *counts, error);
    if (!counts || !measure(&profile, scene, option_text(arguments, "device"), counts, error))
        return false;
    if (option_given(arguments, "json"))
        print_json(stream, profile_json(&profile));
    else
        profile_print(&profile, stream);
    fflush(stream);
    return write_outputs(&outputs, arguments, &profile, counts, error);
}

const Command profile_command = {
    .name = "profile",
    .operands = "SCENE",
    .summary = "Show where one frame's time goes",
    .details = "It also writes a trace for Perfetto to SCENE-trace.json, and a heat map of the surface's\n"
               "evaluations to SCENE-heat.png. With -o it writes only the one whose extension is given.",
    .min_operands = 1,
    .max_operands = 1,
    .shared = OPTION_OUTPUT | OPTION_JSON | OPTIONS_SCENE | OPTIONS_FRAME | OPTION_DEVICE,
    .run = run,
};
