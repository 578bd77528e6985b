#include "shader/scene_shader.h"

#include "cleanups.h"
#include "failure.h"
#include "metal_table.h"

#include <math.h>

static const char *const SLIDERS[] = {"speed", "height", "choppy", "wind", "foam", "heat", "volume", NULL};

static int wave_count(const trc_scene *scene) {
    size_t count = 0;
    trc_scene_waves(scene, &count);
    return (int)count;
}

static void clear(void *data) {
    SceneShader *shader = data;
    trc_shader_text_free(shader->shader);
    g_free(shader->path);
    g_free(shader->hash);
}

bool trc_scene_use_shader(trc_scene *scene, const char *path, trc_error *error) {
    if (!path) {
        scene_set_shader(scene, NULL, NULL);
        return true;
    }
    trc_shader_text *shader = trc_shader_text_open(path, error);
    if (!shader)
        return false;
    g_autofree char *text = trc_shader_text_rewrite(shader, (trc_shader_text_edit){0}, NULL);
    SceneShader shared = {shader, g_utf8_make_valid(path, -1),
                          g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1), wave_count(scene)};
    scene_set_shader(scene, g_atomic_rc_box_dup(sizeof shared, &shared), clear);
    return true;
}

const char *trc_scene_shader_name(const trc_scene *scene) {
    const SceneShader *shader = scene_shader(scene);
    const char *slash = shader ? strrchr(shader->path, '/') : NULL;
    return slash ? slash + 1 : shader ? shader->path : NULL;
}

const char *trc_scene_shader_hash(const trc_scene *scene) {
    return scene_shader(scene) ? scene_shader(scene)->hash : NULL;
}

// A default that no scene could hold shows that the name means something else in this shader.
static bool follows_scene(const trc_shader_text_parameter *parameter) {
    const trc_parameter *ours =
        g_strv_contains(SLIDERS, parameter->name) ? trc_parameter_find(parameter->name, NULL) : NULL;
    return ours && parameter->value >= ours->minimum && parameter->value <= ours->maximum;
}

double scene_shader_value(const trc_scene *scene, const trc_shader_text_parameter *parameter) {
    return follows_scene(parameter) ? trc_scene_number(scene, parameter->name) : parameter->value;
}

// The shader's own value for a key of the scene's that it follows; otherwise NAN. 0 is a missing `grid` line.
static double shader_default(const trc_shader_text *shader, const char *key) {
    if (g_str_equal(key, "grid"))
        return trc_shader_text_grid(shader);
    if (g_str_equal(key, "waves") && trc_shader_text_waves(shader))
        return trc_shader_text_waves(shader);
    size_t count = 0;
    const trc_shader_text_parameter *parameters = trc_shader_text_parameters(shader, &count);
    for (size_t i = 0; i < count; i++)
        if (g_str_equal(parameters[i].name, key) && follows_scene(&parameters[i]))
            return parameters[i].value;
    return NAN;
}

bool trc_scene_shader_follows(const trc_scene *scene, const char *key) {
    return scene_shader(scene) && !isnan(shader_default(scene_shader(scene)->shader, key));
}

bool trc_scene_take_shader_defaults(trc_scene *scene, trc_error *error) {
    g_autoptr(trc_scene) usual = scene_load("ocean", error);
    bool taken = usual != NULL;
    for (size_t i = 0; taken && trc_parameter_at(i); i++) {
        const char *key = trc_parameter_at(i)->key;
        if (!trc_scene_shader_follows(scene, key) ||
            trc_scene_number(scene, key) != trc_scene_number(usual, key))
            continue;
        double value = shader_default(scene_shader(scene)->shader, key);
        taken =
            (value == 0 && g_str_equal(key, "grid")) || trc_scene_set_numbers(scene, key, &value, 1, error);
    }
    return taken;
}

bool scene_shader_check(const trc_scene *scene, trc_error *error) {
    const SceneShader *shader = scene_shader(scene);
    return trc_shader_text_waves(shader->shader) || wave_count(scene) == shader->scene_waves ||
           trc_fail(error, TRC_ERROR_INPUT,
                    "%s has no line 'constant int WAVES = N;' to change; add one, or leave out --waves",
                    shader->path);
}

char *scene_shader_text(const trc_scene *scene, trc_error *error) {
    const trc_shader_text *shader = scene_shader(scene)->shader;
    int own = trc_shader_text_waves(shader), waves = wave_count(scene);
    trc_shader_text_edit edit = {.waves = own && own != waves ? waves : 0, .keeps_lines = true};
    return shader_with_waves(shader, scene, edit, error);
}
