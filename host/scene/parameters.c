#include "scene/parameters.h"

#include "common/error.h"
#include "scene/nearest.h"

#include <glib.h>
#include <string.h>

const char *const SWITCH_CHOICES[] = {"off", "on", NULL};
static const char *const EXTENTS[] = {[EXTENT_SHEET] = "sheet", [EXTENT_OPEN] = "open", NULL};
static const char *const LOOKS[] = {
    [LOOK_LIT] = "lit", [LOOK_MIRROR] = "mirror", [LOOK_OCEAN] = "ocean", NULL};

static bool has_foam(const Settings *settings) {
    return settings->look == LOOK_OCEAN;
}

static bool mirrors_sky(const Settings *settings) {
    return settings->look != LOOK_LIT;
}

static bool has_several_waves(const Settings *settings) {
    return settings->waves > 1;
}

#define REAL(key, field, minimum, maximum, unit, meaning)                                                    \
    .about = {key, TRC_PARAMETER_REAL, NUMBERS_IN(field), minimum, maximum, NULL, unit, meaning},            \
    .offset = offsetof(Settings, field)
#define INTEGER(key, field, minimum, maximum, meaning)                                                       \
    .about = {key, TRC_PARAMETER_INTEGER, 1, minimum, maximum, NULL, "", meaning},                           \
    .offset = offsetof(Settings, field)
#define CHOICE(key, field, choices, meaning)                                                                 \
    .about = {key, TRC_PARAMETER_CHOICE, 1, 0, G_N_ELEMENTS(choices) - 2, choices, "", meaning},             \
    .offset = offsetof(Settings, field)
#define NUMBERS_IN(field) (sizeof((Settings){0}.field) / (sizeof(double)))

// Defaults are in scenes/ocean.yaml. The keys of one section stay together.
static const Parameter PARAMETERS[] = {
    {REAL("speed", speed, 0, 2.5, "", "How fast the waves roll")},
    {REAL("height", height, 0, 2, "", "How tall the waves are")},
    {REAL("choppy", choppy, 0, 1, "", "How sharp the crests are: 0 is round, 1 pinches them to points")},
    {REAL("wind", wind, -1, 1, "", "Turns the waves' heading left or right")},
    {REAL("foam", foam, 0, 1, "", "How much foam gathers on the crests"), .used = has_foam},
    {REAL("heat", heat, 0, 1, "", "Slides the sky from deep ember to white-hot")},
    {REAL("volume", volume, 0, 1, "", "Loudness of the sound")},
    {INTEGER("waves", waves, 1, TRC_MAX_WAVES, "How many waves add up to the sea")},
    {INTEGER("grid", grid, 1, TRC_MAX_GRID, "Squares along each side, for the methods that draw a mesh")},
    {CHOICE("extent", extent, EXTENTS, "The Metal shader's finite sheet, or sea to the horizon")},
    {CHOICE("look", look, LOOKS, "Shaded by slope, mirroring the sky, or also with foam and lit crests")},
    {CHOICE("fade", fade, SWITCH_CHOICES, "Whether each wave fades out, 6 to 14 of its lengths away")},
    {REAL("camera.eye", eye, -1e7, 1e7, "m", "Where the camera is: x, y (up), z")},
    {REAL("camera.aim", aim, -1e8, 1e8, "m", "The point that the camera looks at")},
    {REAL("camera.zoom", zoom, 0.05, 100, "", "1 / tan(half the vertical angle of view)")},
    {REAL("sun.azimuth", sun_azimuth, -360, 360, "deg", "The sun's bearing, from +z toward +x")},
    {REAL("sun.elevation", sun_elevation, -90, 90, "deg", "The sun's angle above the horizon")},
    {REAL("wavelength", wavelength, 0.1, 1000, "m", "Length of the longest wave")},
    {REAL("falloff", falloff, 0.25, 1, "", "Each wave's length over that of the one before"),
     .used = has_several_waves},
    {REAL("slope", slope, 0, 0.5, "", "Each wave's amplitude times its wavenumber, at height 1")},
    {REAL("fan", fan, -6.3, 6.3, "rad", "Headings of the first eight waves, from -z toward +x")},
    {REAL("palette", palette, 0, 1, "sRGB", "Five colours of sky and light, darkest first")},
    {REAL("deep", deep, 0, 1, "sRGB", "Colour of the water under its reflection"), .used = mirrors_sky},
    {REAL("time_offset", time_offset, -1e8, 1e8, "s", "Added to the sea's own time, which is time * speed")},
    {REAL("loop", loop, 0, 1e7, "s", "Period after which picture and sound repeat; 0 for never"),
     .least_positive = 0.001},
};

const trc_parameter *trc_parameter_at(size_t index) {
    return index < G_N_ELEMENTS(PARAMETERS) ? &PARAMETERS[index].about : NULL;
}

static void refuse_key(const char *key, trc_error *error) {
    Nearest nearest = {.word = key};
    for (size_t i = 0; i < G_N_ELEMENTS(PARAMETERS); i++) {
        const char *known = PARAMETERS[i].about.key;
        const char *dot = strchr(known, '.');
        nearest_offer(&nearest, known, known);
        if (dot) {
            g_autofree char *section = g_strndup(known, (size_t)(dot - known));
            nearest_offer(&nearest, known, dot + 1);
            nearest_offer(&nearest, known, section);
        }
    }
    if (nearest.name)
        fail(error, TRC_ERROR_INPUT, "unknown key '%s'; did you mean '%s'?", key, nearest.name);
    else
        fail(error, TRC_ERROR_INPUT, "unknown key '%.60s'; `trochoid scenes ocean` lists the keys", key);
}

const Parameter *parameter_find(const char *key, trc_error *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(PARAMETERS); i++)
        if (g_ascii_strcasecmp(key, PARAMETERS[i].about.key) == 0)
            return &PARAMETERS[i];
    refuse_key(key, error);
    return NULL;
}

const trc_parameter *trc_parameter_find(const char *key, trc_error *error) {
    const Parameter *parameter = parameter_find(key, error);
    return parameter ? &parameter->about : NULL;
}

bool parameter_is_section(const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < G_N_ELEMENTS(PARAMETERS); i++) {
        const char *key = PARAMETERS[i].about.key;
        if (g_ascii_strncasecmp(key, name, length) == 0 && key[length] == '.')
            return true;
    }
    return false;
}

bool trc_scene_uses(const trc_scene *scene, const trc_parameter *parameter) {
    const Parameter *row = parameter_find(parameter->key, NULL);
    return row && (!row->used || row->used(scene_settings(scene)));
}

void parameter_store(const Parameter *parameter, Settings *settings, const double *values) {
    void *field = (char *)settings + parameter->offset;
    if (parameter->about.type == TRC_PARAMETER_REAL)
        memcpy(field, values, parameter->about.count * sizeof *values);
    else
        *(int *)field = (int)values[0];
}

void parameter_fetch(const Parameter *parameter, const Settings *settings, double *values) {
    const void *field = (const char *)settings + parameter->offset;
    if (parameter->about.type == TRC_PARAMETER_REAL)
        memcpy(values, field, parameter->about.count * sizeof *values);
    else
        values[0] = *(const int *)field;
}
