// Opening a scene from any source, and saving one.
#include "image/record.h"
#include "scene/scene.h"

bool trc_source_is_image(const char *source) {
    return !scene_is_builtin(source) && (is_png(source) || is_exr(source));
}

trc_scene *trc_scene_open(const char *source, trc_error *error) {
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
