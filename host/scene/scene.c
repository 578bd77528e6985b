#include "scene/scene.h"

#include "scene/values.h"
#include "scene/wave_list.h"
#include "scene/waves.h"
#include "scene_files.h"

#include <glib.h>

struct trc_scene {
    char *name, *description;
    Settings settings;
    trc_wave *waves;     // always those of `settings`
    char **files;        // the YAML files that it came from
    SceneShader *shader; // or NULL
    void (*clear_shader)(void *shader);
};

static void update_waves(trc_scene *scene) {
    scene->waves = g_renew(trc_wave, scene->waves, (size_t)waves_count(&scene->settings));
    waves_fill(&scene->settings, scene->waves);
}

trc_scene *scene_new(const char *name, const char *description, const Settings *settings, char **files) {
    trc_scene *scene = g_new0(trc_scene, 1);
    scene->name = g_utf8_make_valid(name, -1);
    scene->description = g_strdup(description);
    scene->settings = *settings;
    scene->settings.list = g_memdup2(settings->list, (size_t)settings->listed * sizeof *settings->list);
    scene->files = files;
    update_waves(scene);
    return scene;
}

trc_scene *trc_scene_copy(const trc_scene *scene) {
    trc_scene *copy = scene_new(scene->name, scene->description, &scene->settings, g_strdupv(scene->files));
    if (scene->shader)
        scene_set_shader(copy, g_atomic_rc_box_acquire(scene->shader), scene->clear_shader);
    return copy;
}

const SceneShader *scene_shader(const trc_scene *scene) {
    return scene->shader;
}

void scene_set_shader(trc_scene *scene, SceneShader *shader, void (*clear)(void *shader)) {
    if (scene->shader)
        g_atomic_rc_box_release_full(scene->shader, scene->clear_shader);
    scene->shader = shader;
    scene->clear_shader = clear;
}

char **scene_read_files(const trc_scene *scene) {
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_strv_builder_addv(files, (const char **)scene->files);
    if (scene->settings.path.sky_file[0])
        g_strv_builder_add(files, scene->settings.path.sky_file);
    return g_strv_builder_end(files);
}

void trc_scene_free(trc_scene *scene) {
    if (!scene)
        return;
    g_free(scene->name);
    g_free(scene->description);
    g_free(scene->settings.list);
    g_free(scene->waves);
    g_strfreev(scene->files);
    scene_set_shader(scene, NULL, NULL);
    g_free(scene);
}

const char *trc_scene_name(const trc_scene *scene) {
    return scene->name;
}

const char *trc_scene_description(const trc_scene *scene) {
    return scene->description;
}

const Settings *scene_settings(const trc_scene *scene) {
    return &scene->settings;
}

const trc_wave *trc_scene_waves(const trc_scene *scene, size_t *count) {
    *count = (size_t)waves_count(&scene->settings);
    return scene->waves;
}

static bool adopt(trc_scene *scene, const Settings *changed, trc_error *error) {
    if (!wave_list_check(changed, error))
        return false;
    scene->settings = *changed;
    update_waves(scene);
    return true;
}

bool trc_scene_set(trc_scene *scene, const char *key, const char *value, trc_error *error) {
    const Parameter *parameter = parameter_find(key, error);
    Settings changed = scene->settings;
    return parameter && value_parse(parameter, value, NULL, &changed, error) && adopt(scene, &changed, error);
}

bool trc_scene_get(const trc_scene *scene, const char *key, char text[TRC_VALUE_TEXT_SIZE],
                   trc_error *error) {
    const Parameter *parameter = parameter_find(key, error);
    if (!parameter)
        return false;
    value_format(parameter, &scene->settings, ",", text);
    return true;
}

ValueText scene_text(const trc_scene *scene, const char *key) {
    ValueText value = {{0}};
    trc_scene_get(scene, key, value.text, NULL);
    return value;
}

bool trc_scene_set_numbers(trc_scene *scene, const char *key, const double *values, size_t count,
                           trc_error *error) {
    const Parameter *parameter = parameter_find(key, error);
    if (!parameter || !value_check(parameter, values, count, error))
        return false;
    Settings changed = scene->settings;
    parameter_store(parameter, &changed, values);
    return adopt(scene, &changed, error);
}

bool trc_scene_get_numbers(const trc_scene *scene, const char *key, double *values, size_t count,
                           trc_error *error) {
    const Parameter *parameter = parameter_find(key, error);
    if (!parameter || !value_check_count(parameter, count, error))
        return false;
    parameter_fetch(parameter, &scene->settings, values);
    return true;
}

double trc_scene_number(const trc_scene *scene, const char *key) {
    double value = 0;
    trc_scene_get_numbers(scene, key, &value, 1, NULL);
    return value;
}
