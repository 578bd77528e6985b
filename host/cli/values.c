// From the text of options to numbers and frames.
#include "cli/command.h"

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
    bool was_path = method_has(frame->method, METHOD_TRACES_PATHS);
    if (method && !trc_method_parse(method, &frame->method, error))
        return false;
    if (was_path != method_has(frame->method, METHOD_TRACES_PATHS))
        frame->samples = was_path ? 1 : TRC_PATH_SAMPLES;
    return (!size || parse_size(size, &frame->width, &frame->height, error)) &&
           option_integer(arguments, "samples", 1, TRC_MAX_SAMPLES, &frame->samples, error) &&
           option_number(arguments, "time", -TRC_MAX_TIME, TRC_MAX_TIME, &frame->time, error);
}
