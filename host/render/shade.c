#include "shade.h"

#include "render/scenery.h"

#include "kernels/looks/looks.h"
#include "kernels/sea/whitecaps.h"

struct trc_shader {
    SeaState state;
    Light light;
    int look;
};

trc_shader *trc_shader_new(const trc_scene *scene, const trc_frame *frame) {
    const Settings *settings = scene_settings(scene);
    if (settings->look <= LOOK_OCEAN)
        return NULL;
    trc_shader *shader = g_new0(trc_shader, 1);
    sea_state_for_frame(&shader->state, scene, frame);
    shader->light = frame_light(settings, &shader->state, frame);
    shader->look = settings->look;
    return shader;
}

void trc_shader_free(trc_shader *shader) {
    if (shader)
        sea_state_clear(&shader->state);
    g_free(shader);
}

static V3 narrowed(const double values[3]) {
    return v3((float)values[0], (float)values[1], (float)values[2]);
}

static Hit hit_on(const trc_shader *shader, V3 look, const trc_shaded_water *water) {
    V3 point = narrowed(water->point);
    Hit hit = {.look = look,
               .range = dot3(point, look),
               .position = v3(point.x, point.y + shader->light.scenery.eye_height, point.z),
               .normal = narrowed(water->normal),
               .rest = v2((float)water->rest_x, (float)water->rest_z)};
    if (shader->look == LOOK_DAYLIGHT)
        hit.froth = whitecap_at(shader->state.sea, shader->state.waves + SEA_WAVES, hit.rest);
    return hit;
}

void trc_shader_colour(const trc_shader *shader, const double direction[3], const trc_shaded_water *water,
                       double rgb[3]) {
    V3 look = narrowed(direction);
    V3 colour = water ? scenic_water(shader->look, shader->light, hit_on(shader, look, water))
                      : scenic_background(shader->look, shader->light, look);
    rgb[0] = colour.x;
    rgb[1] = colour.y;
    rgb[2] = colour.z;
}
