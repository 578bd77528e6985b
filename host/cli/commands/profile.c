// trochoid profile
#include "bench/profile/profile.h"
#include "cli/console.h"
#include "cli/destination.h"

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

static bool write_outputs(Outputs *outputs, const Arguments *arguments, const Profile *profile,
                          trc_error *error) {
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
    if (!profile_write_heat(profile, outputs->heat.stream, error) ||
        !destination_commit(&outputs->heat, error))
        return false;
    remark(arguments, "wrote %s, from black for no evaluations to pale yellow for %g or more",
           outputs->heat_path, profile_heat_limit(profile));
    return true;
}

static bool run(const Arguments *arguments, trc_error *error) {
    g_autoptr(trc_scene) scene = arguments_scene(arguments, operand(arguments, 0), error);
    g_auto(Profile) profile = {.frame = trc_frame_defaults()};
    g_auto(Outputs) outputs = {0};
    if (!scene || !arguments_frame(arguments, &profile.frame, error) ||
        !trc_frame_check(scene, &profile.frame, error) ||
        !name_outputs(&outputs, arguments, trc_scene_name(scene), error) ||
        (outputs.trace_path && !destination_open(&outputs.trace, outputs.trace_path, error)) ||
        (outputs.heat_path && !destination_open(&outputs.heat, outputs.heat_path, error)))
        return false;
    FILE *stream = summary_stream(option_text(arguments, "output"));
    g_auto(Progress) progress = progress_start(arguments, "Profiling");
    if (!profile_measure(&profile, scene, option_text(arguments, "device"), error))
        return false;
    progress_end(&progress);
    if (option_given(arguments, "json"))
        print_json(stream, profile_json(&profile, json_device(&profile.device)));
    else
        profile_print(&profile, stream);
    fflush(stream);
    return write_outputs(&outputs, arguments, &profile, error);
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
