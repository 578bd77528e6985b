#include "render/baselines/user_shader.h"

#include "shader/scene_shader.h"

struct UserShader {
    trc_scene *scene; // a copy, which keeps the shader's name and parameters alive
    char *settings, *text, *key;
    float *values;
    RasterShader ready;
};

void user_shader_free(UserShader *shader) {
    if (!shader)
        return;
    trc_scene_free(shader->scene);
    g_free(shader->settings);
    g_free(shader->text);
    g_free(shader->key);
    g_free(shader->values);
    g_free(shader);
}

static UserShader *user_shader_new(const trc_scene *scene, const char *settings, trc_error *error) {
    char *text = scene_shader_text(scene, error);
    if (!text)
        return NULL;
    size_t count = 0;
    const trc_shader_text_parameter *parameters =
        trc_shader_text_parameters(scene_shader(scene)->shader, &count);
    float *values = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)scene_shader_value(scene, &parameters[i]);
    char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    UserShader shader = {trc_scene_copy(scene),
                         g_strdup(settings),
                         text,
                         key,
                         values,
                         {scene_shader(scene)->path, text, key, parameters, values, count, 0}};
    return g_memdup2(&shader, sizeof shader);
}

bool user_shader_prepare(UserShader **kept, const trc_scene *scene, trc_error *error) {
    g_autofree char *settings = scene_shader(scene) ? trc_scene_to_yaml(scene) : NULL;
    if (settings && *kept && scene_shader((*kept)->scene) == scene_shader(scene) &&
        g_str_equal((*kept)->settings, settings))
        return true;
    g_clear_pointer(kept, user_shader_free);
    return !settings || (*kept = user_shader_new(scene, settings, error));
}

const RasterShader *user_shader_at(UserShader *shader, double time) {
    if (!shader)
        return NULL;
    shader->ready.time = time;
    return &shader->ready;
}
