// What --shader, the user's own Metal shader, rules out.
#include "cli/command.h"

// An image names its shader but does not hold it: people share pictures more freely than their source.
static bool check_recorded_shader(const char *source, trc_error *error) {
    trc_image_record record = {0};
    if (trc_source_is_image(source) && !trc_image_read_record(source, &record, error))
        return false;
    trc_scene_free(record.scene);
    return !record.shader[0] || trc_fail(error, TRC_ERROR_INPUT,
                                         "%s was drawn by the shader %s; give that file with --shader, or "
                                         "give --method to draw its scene",
                                         source, record.shader);
}

static bool check_followed(const trc_scene *scene, const char *key, trc_error *error) {
    const trc_parameter *parameter = trc_parameter_find(key, error);
    return parameter &&
           (trc_scene_shader_follows(scene, parameter->key) ||
            trc_fail(error, TRC_ERROR_INPUT, "%s takes no %s from the scene; change it in the shader's text",
                     trc_scene_shader_name(scene), parameter->key));
}

bool check_shader_frame(const Arguments *arguments, const char *source, const trc_scene *scene,
                        const trc_frame *frame, trc_error *error) {
    if (!trc_scene_shader_name(scene))
        return option_given(arguments, "method") || check_recorded_shader(source, error);
    if (!method_has(frame->method, METHOD_TAKES_SHADER))
        return trc_fail(error, TRC_ERROR_INPUT, "only raster draws a shader; leave out --method or --shader");
    for (const char *const *setting = option_repeats(arguments, "set"); *setting; setting++) {
        g_autofree char *key = g_strndup(*setting, strcspn(*setting, "="));
        if (!check_followed(scene, g_strstrip(key), error))
            return false;
    }
    return !option_given(arguments, "seed") || check_followed(scene, "seed", error);
}
