// Opening a scene from any source, and saving one.
#include "image/record.h"
#include "scene/scene.h"
#include "shader_scene.h"

bool trc_source_is_image(const char *source) {
    return !scene_is_builtin(source) && (is_png(source) || is_exr(source));
}

// A pipe can be read only once, so only its name counts.
bool trc_source_is_shader(const char *source) {
    if (g_regex_match_simple("\\.metal$", source, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return true;
    FILE *file =
        !scene_is_builtin(source) && g_file_test(source, G_FILE_TEST_IS_REGULAR) ? fopen(source, "rb") : NULL;
    if (!file)
        return false;
    char start[BUFSIZ] = {0};
    const size_t size = fread(start, 1, sizeof start - 1, file);
    (void)fclose(file);
    return strlen(start) == size &&
           g_regex_match_simple("^\\s*//\\s*@(grid|param)\\b", start, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

trc_scene *trc_scene_open(const char *source, trc_error *error) {
    if (trc_source_is_shader(source))
        return scene_open_shader(source, 0, error);
    if (!trc_source_is_image(source))
        return scene_load(source, error);
    trc_image_record record;
    return trc_image_read_record(source, &record, error) ? record.scene : NULL;
}

bool trc_scene_save(const trc_scene *scene, const char *path, trc_error *error) {
    g_autofree char *yaml = trc_scene_to_yaml(scene);
    trc_output *output = trc_output_open(path, error);
    if (output && trc_output_write(output, yaml, strlen(yaml), error))
        return trc_output_commit(output, error);
    trc_output_abort(output);
    return false;
}
