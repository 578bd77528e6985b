// From the text of options to numbers, scenes and frames.
#include "cli/idle_settings.h"
#include "cli/inputs.h"
#include "cli/shader_option.h"
#include "scene_files.h"

#include <math.h>
#include <string.h>

static bool read_integer(const char *text, int min, int max, int *value) {
    gint64 number = 0;
    if (!g_ascii_string_to_signed(text, 10, min, max, &number, NULL))
        return false;
    *value = (int)number;
    return true;
}

bool parse_integer(const char *name, const char *text, int min, int max, int *value, trc_error *error) {
    return read_integer(text, min, max, value) ||
           trc_fail(error, TRC_ERROR_INPUT, "--%s must be a whole number from %d to %d, not '%s'", name, min,
                    max, text);
}

bool parse_number(const char *name, const char *text, double min, double max, double *value,
                  trc_error *error) {
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (end == text || *end || !isfinite(number) || number < min || number > max)
        return trc_fail(error, TRC_ERROR_INPUT, "--%s must be a number from %.10g to %.10g%s, not '%s'", name,
                        min, max, strchr(text, ',') ? ", with a decimal point" : "", text);
    *value = number;
    return true;
}

bool parse_size(const char *text, int *width, int *height, trc_error *error) {
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", -1);
    if (g_strv_length(sides) == 2 && read_integer(sides[0], 1, TRC_MAX_SIDE, width) &&
        read_integer(sides[1], 1, TRC_MAX_SIDE, height))
        return true;
    return trc_fail(error, TRC_ERROR_INPUT,
                    "--size must be WxH, such as 1920x1080, with sides from 1 to %d, not '%s'", TRC_MAX_SIDE,
                    text);
}

bool option_integer(const Arguments *arguments, const char *name, int min, int max, int *value,
                    trc_error *error) {
    const char *text = option_text(arguments, name);
    return !text || parse_integer(name, text, min, max, value, error);
}

bool option_number(const Arguments *arguments, const char *name, double min, double max, double *value,
                   trc_error *error) {
    const char *text = option_text(arguments, name);
    return !text || parse_number(name, text, min, max, value, error);
}

static bool apply_setting(const Arguments *arguments, trc_scene *scene, const char *setting,
                          trc_error *error) {
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    if (g_strv_length(parts) != 2)
        return trc_fail(error, TRC_ERROR_INPUT, "--set needs KEY=VALUE, such as height=1.5, not '%s'",
                        setting);
    const trc_parameter *parameter = trc_parameter_find(g_strstrip(parts[0]), error);
    if (!parameter)
        return false;
    const char *key = parameter->key;
    if (option_given(arguments, key))
        return trc_fail(error, TRC_ERROR_INPUT, "--%s and --set %s= set the same thing; give one of them",
                        key, key);
    return trc_scene_set(scene, key, g_strstrip(parts[1]), error);
}

static void add_scene_inputs(const Arguments *arguments, const char *source, const trc_scene *scene) {
    g_auto(GStrv) files = scene_read_files(scene);
    for (char **file = files; *file; file++)
        input_add(*file);
    // The command that can continue an image may also put the new one in its place.
    if (!takes_option(arguments, "continue") && trc_source_is_image(source))
        input_add(source);
}

trc_scene *arguments_own_scene(const Arguments *arguments, const char *source, trc_error *error) {
    g_autoptr(trc_scene) scene = trc_scene_open(source, error);
    if (!scene || !scene_take_shader(arguments, source, scene, error))
        return NULL;
    for (const char *const *setting = option_repeats(arguments, "set"); *setting; setting++)
        if (!apply_setting(arguments, scene, *setting, error))
            return NULL;
    add_scene_inputs(arguments, source, scene);
    return g_steal_pointer(&scene);
}

// An option with a parameter's name is short for --set.
bool arguments_shorthands(const Arguments *arguments, trc_scene *scene, trc_error *error) {
    for (size_t i = 0; trc_parameter_at(i); i++) {
        const char *key = trc_parameter_at(i)->key, *value = option_text(arguments, key);
        if (value && !trc_scene_set(scene, key, value, error))
            return false;
    }
    remark_on_idle_settings(arguments, scene);
    return true;
}

trc_scene *arguments_scene(const Arguments *arguments, const char *source, trc_error *error) {
    g_autoptr(trc_scene) scene = arguments_own_scene(arguments, source, error);
    return scene && arguments_shorthands(arguments, scene, error) ? g_steal_pointer(&scene) : NULL;
}

bool recorded_frame(const char *source, trc_frame *frame, trc_error *error) {
    *frame = trc_frame_defaults();
    if (!trc_source_is_image(source))
        return true;
    trc_image_record record;
    if (!trc_image_read_record(source, &record, error))
        return false;
    trc_scene_free(record.scene);
    *frame = record.frame;
    return true;
}

bool arguments_frame(const Arguments *arguments, trc_frame *frame, trc_error *error) {
    const char *size = option_text(arguments, "size");
    const char *method = option_text(arguments, "method");
    bool was_path = frame->method == TRC_METHOD_PATH;
    if (method && !trc_method_parse(method, &frame->method, error))
        return false;
    if (was_path != (frame->method == TRC_METHOD_PATH))
        frame->samples = was_path ? 1 : TRC_PATH_SAMPLES;
    return (!size || parse_size(size, &frame->width, &frame->height, error)) &&
           option_integer(arguments, "samples", 1, TRC_MAX_SAMPLES, &frame->samples, error) &&
           option_number(arguments, "time", -TRC_MAX_TIME, TRC_MAX_TIME, &frame->time, error);
}
