// trochoid render
#include "console.h"
#include "destination.h"

// An image is named after its file, not the scene that it records: that may be another picture's name.
static char *default_path(const char *source, const trc_scene *scene) {
    if (!trc_source_is_image(source))
        return g_strconcat(trc_scene_name(scene), ".png", NULL);
    g_autofree char *stem = g_path_get_basename(source);
    char *dot = strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    return g_strconcat(stem, "-again.png", NULL);
}

// A path with no extension, such as /dev/stdout, gets a PNG.
static bool check_format(const char *path, trc_error *error) {
    g_autofree char *name = g_path_get_basename(path);
    const char *extension = strrchr(name, '.');
    if (!extension || !extension[1] || g_ascii_strcasecmp(extension, ".png") == 0)
        return true;
    return trc_fail(error, TRC_ERROR_INPUT, "render cannot write %s files; end '%s' with .png", extension,
                    path);
}

static bool draw(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, trc_output *output,
                 trc_error *error) {
    g_autofree uint8_t *rgba = g_try_malloc_n((size_t)frame->width * (size_t)frame->height, 4);
    if (!rgba)
        return trc_fail(error, TRC_ERROR_MEMORY, "not enough memory for %dx%d pixels; give a smaller --size",
                        frame->width, frame->height);
    return trc_render(renderer, scene, frame, rgba, error) &&
           trc_image_write_png(output, scene, frame, trc_renderer_device(renderer), rgba, error);
}

static void print_summary(FILE *stream, const Arguments *arguments, const char *path, const trc_scene *scene,
                          const trc_frame *frame, const trc_device_info *device) {
    const char *method = trc_method_name(frame->method);
    if (option_given(arguments, "json"))
        print_json(stream, json_pack("{so so si si sf ss si so}", "output", json_text(path), "scene",
                                     json_text(trc_scene_name(scene)), "width", frame->width, "height",
                                     frame->height, "time", frame->time, "method", method, "samples",
                                     frame->samples, "device", json_device(device)));
    else if (!option_given(arguments, "quiet"))
        fprintf(stream, "Wrote %s: %dx%d at %.10g s, by %s on %s (%s)\n", path, frame->width, frame->height,
                frame->time, method, device->name, device->id);
}

static bool run(const Arguments *arguments, trc_error *error) {
    const char *source = operand(arguments, 0);
    g_autoptr(trc_scene) scene = arguments_scene(arguments, source, error);
    trc_frame frame;
    if (!scene || !recorded_frame(source, &frame, error) || !arguments_frame(arguments, &frame, error) ||
        !trc_frame_check(scene, &frame, error))
        return false;
    const char *given = option_text(arguments, "output");
    if (given && g_str_equal(given, "-"))
        given = "/dev/stdout";
    g_autofree char *path = given ? g_strdup(given) : default_path(source, scene);
    FILE *summary = is_standard_output(path) ? stderr : stdout;
    g_auto(Destination) out = {0};
    if (!check_format(path, error) || !destination_open(&out, path, error))
        return false;
    g_autoptr(trc_renderer) renderer = trc_renderer_open(option_text(arguments, "device"), error);
    if (!renderer || !draw(renderer, scene, &frame, out.file, error) || !destination_commit(&out, error))
        return false;
    print_summary(summary, arguments, path, scene, &frame, trc_renderer_device(renderer));
    return true;
}

const Command render_command = {
    .name = "render",
    .operands = "SCENE",
    .summary = "Draw one frame to an image file",
    .details =
        "SCENE is a built-in name or a YAML file; by default the frame is 1920x1080 at 47 s, and goes\n"
        "to SCENE.png. Given frame.png from an earlier run, it draws that frame again, changed by any\n"
        "options, to frame-again.png.",
    .min_operands = 1,
    .max_operands = 1,
    .shared = OPTION_OUTPUT | OPTION_JSON | OPTIONS_SCENE | OPTIONS_FRAME | OPTION_DEVICE,
    .run = run,
};
