#include "bench/compare/settings.h"

G_GNUC_PRINTF(3, 4) static void add(json_t *settings, const char *key, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    // A file's text must not steer the terminal.
    for (char *letter = text; *letter; letter++)
        if (g_ascii_iscntrl(*letter))
            *letter = ' ';
    json_object_set_new(settings, key, json_text(text));
}

json_t *frame_settings(const trc_scene *scene, const trc_frame *frame) {
    json_t *settings = json_object();
    add(settings, "scene", "%s", trc_scene_name(scene));
    add(settings, "method", "%s", trc_method_name(frame->method));
    add(settings, "time", "%.15g", frame->time);
    add(settings, "samples", "%d", frame->samples);
    const trc_parameter *parameter;
    char value[TRC_VALUE_TEXT_SIZE];
    for (size_t i = 0; (parameter = trc_parameter_at(i)); i++)
        if (trc_scene_get(scene, parameter->key, value, NULL))
            add(settings, parameter->key, "%s", value);
    return settings;
}

json_t *recorded_settings(const char *path) {
    trc_image_record record;
    if (!trc_source_is_image(path) || !trc_image_read_record(path, &record, NULL))
        return NULL;
    json_t *settings = frame_settings(record.scene, &record.frame);
    trc_scene_free(record.scene);
    add(settings, "device", "%s", record.device);
    add(settings, "api", "%s", record.api);
    add(settings, "driver", "%s", record.driver);
    add(settings, "shader", "%s", record.shader[0] ? record.shader : "none");
    add(settings, "version", "%s", record.version);
    return settings;
}

json_t *differing_settings(json_t *a, json_t *b) {
    json_t *pairs = json_object(), *value;
    const char *key;
    json_object_foreach (a, key, value) {
        json_t *other = json_object_get(b, key);
        if (other && !json_equal(value, other))
            json_object_set_new(pairs, key, json_pack("[OO]", value, other));
    }
    return pairs;
}
