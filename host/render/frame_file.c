// Scenes and frames in files: the record that an image carries, and opening a scene from any source.
#include "common/error.h"
#include "measure/metrics_filters.h"
#include "media/exr_file.h"
#include "scene/scene.h"
#include "scene/values.h"
#include "trochoid/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RECORD_FORMAT = 1 };

// The key of one field of the record.
#define FIELD(name) "trochoid:" name

// One for each float of a trc_path_pixel. The first three serve any method.
static const char *const CHANNELS[] = {"R",        "G",        "B",      "variance.Y", "normal.X",
                                       "normal.Y", "normal.Z", "Z",      "albedo.R",   "albedo.G",
                                       "albedo.B", "foam.Y",   "water.Y"};
G_STATIC_ASSERT(G_N_ELEMENTS(CHANNELS) * sizeof(float) == sizeof(trc_path_pixel));

// Of the sky file that lights the frame; NULL if none does, or it cannot be read. The caller frees it.
static char *sky_hash(const trc_scene *scene, const trc_frame *frame) {
    const char *path = scene_settings(scene)->path.sky_file;
    g_autofree char *bytes = NULL;
    gsize size = 0;
    return frame->method == TRC_METHOD_PATH && *path && g_file_get_contents(path, &bytes, &size, NULL)
               ? g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size)
               : NULL;
}

// Writes an EXR of `floats`, or where that is NULL, a PNG of `rgba`.
static bool write_recorded(trc_output *output, const trc_scene *scene, const trc_frame *frame,
                           const trc_device_info *device, const uint8_t *rgba, const FloatImage *floats,
                           trc_error *error) {
    g_autofree char *software = g_strconcat("trochoid ", trc_version(), NULL);
    g_autofree char *parameters = trc_scene_to_yaml(scene);
    NumberText format = number_text(RECORD_FORMAT);
    NumberText width = number_text(frame->width);
    NumberText height = number_text(frame->height);
    NumberText time = number_text(frame->time);
    NumberText samples = number_text(frame->samples);
    g_autofree char *sky = sky_hash(scene, frame);
    const bool has_shader = trc_frame_has_shader(scene, frame);
    ImageText texts[] = {
        {"Software", software},
        {FIELD("format"), format.text},
        {FIELD("version"), trc_version()},
        {FIELD("scene"), trc_scene_name(scene)},
        {FIELD("parameters"), parameters},
        {FIELD("width"), width.text},
        {FIELD("height"), height.text},
        {FIELD("time"), time.text},
        {FIELD("method"), trc_method_name(frame->method)},
        {FIELD("samples"), samples.text},
        {FIELD("device"), device ? device->name : ""},
        {FIELD("api"), device ? device->api : ""},
        {FIELD("driver"), device ? device->driver : ""},
        {FIELD("shader"), has_shader ? trc_scene_shader_name(scene) : NULL},
        {FIELD("shader-sha256"), has_shader ? trc_scene_shader_hash(scene) : NULL},
        {FIELD("sky-sha256"), sky},
    };
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i].text)
            texts[count++] = texts[i];
    Picture picture = {frame->width, frame->height, rgba, texts, count};
    return floats ? write_exr(output, floats, texts, count, error) : write_png(output, &picture, error);
}

bool trc_image_write_png(trc_output *output, const trc_scene *scene, const trc_frame *frame,
                         const trc_device_info *device, const uint8_t *rgba, trc_error *error) {
    return write_recorded(output, scene, frame, device, rgba, NULL, error);
}

bool trc_image_check_exr(trc_error *error) {
    return check_exr_support(error);
}

bool trc_image_write_exr(trc_output *output, const trc_scene *scene, const trc_frame *frame,
                         const trc_device_info *device, const uint8_t *rgba, trc_error *error) {
    size_t pixels = (size_t)frame->width * (size_t)frame->height;
    g_autofree float *light = g_try_malloc_n(pixels, 3 * sizeof(float));
    if (!light)
        return fail(error, TRC_ERROR_MEMORY, "not enough memory for an EXR of %dx%d; give a smaller size",
                    frame->width, frame->height);
    float levels[SRGB_LEVELS];
    flip_linear_levels(levels);
    for (size_t i = 0; i < 3 * pixels; i++)
        light[i] = levels[rgba[i / 3 * 4 + i % 3]];
    FloatImage image = {frame->width, frame->height, CHANNELS, 3, light};
    return write_recorded(output, scene, frame, device, NULL, &image, error);
}

static FloatImage layers_of(const trc_frame *frame, const trc_path_pixel *pixels) {
    return (FloatImage){frame->width, frame->height, CHANNELS, G_N_ELEMENTS(CHANNELS), (float *)pixels};
}

bool trc_image_write_layers(trc_output *output, const trc_scene *scene, const trc_frame *frame,
                            const trc_device_info *device, const trc_path_pixel *pixels, trc_error *error) {
    FloatImage image = layers_of(frame, pixels);
    return write_recorded(output, scene, frame, device, NULL, &image, error);
}

bool trc_image_read_layers(const char *path, const trc_frame *frame, trc_path_pixel *pixels,
                           trc_error *error) {
    FloatImage image = layers_of(frame, pixels);
    return read_exr(path, &image, error);
}

static const char *text_field(GHashTable *texts, const char *key) {
    const char *text = g_hash_table_lookup(texts, key);
    return text ? text : "";
}

static bool refuse_field(const char *key, trc_error *error) {
    return fail(error, TRC_ERROR_INPUT, "its %s is missing or damaged; use the image as trochoid wrote it",
                key);
}

static bool count_field(GHashTable *texts, const char *key, int maximum, int *count, trc_error *error) {
    gint64 number = 0;
    if (!g_ascii_string_to_signed(text_field(texts, key), 10, 1, maximum, &number, NULL))
        return refuse_field(key, error);
    *count = (int)number;
    return true;
}

static bool check_record_format(GHashTable *texts, trc_error *error) {
    int format = 0;
    if (!g_hash_table_contains(texts, FIELD("format")))
        return fail(error, TRC_ERROR_INPUT, "it records no scene; give an image as trochoid wrote it");
    if (!count_field(texts, FIELD("format"), G_MAXINT, &format, error))
        return false;
    return format <= RECORD_FORMAT ||
           fail(error, TRC_ERROR_INPUT,
                "its record's format %d is newer than the %d that trochoid %s reads; upgrade trochoid",
                format, RECORD_FORMAT, trc_version());
}

static bool parse_frame(GHashTable *texts, trc_frame *frame, trc_error *error) {
    *frame = trc_frame_defaults();
    if (!number_parse(text_field(texts, FIELD("time")), &frame->time) || fabs(frame->time) > TRC_MAX_TIME)
        return refuse_field(FIELD("time"), error);
    return count_field(texts, FIELD("width"), TRC_MAX_SIDE, &frame->width, error) &&
           count_field(texts, FIELD("height"), TRC_MAX_SIDE, &frame->height, error) &&
           count_field(texts, FIELD("samples"), TRC_MAX_SAMPLES, &frame->samples, error) &&
           trc_method_parse(text_field(texts, FIELD("method")), &frame->method, error);
}

static bool parse_record(GHashTable *texts, trc_image_record *record, trc_error *error) {
    if (!check_record_format(texts, error) || !parse_frame(texts, &record->frame, error))
        return false;
    g_strlcpy(record->device, text_field(texts, FIELD("device")), sizeof record->device);
    g_strlcpy(record->api, text_field(texts, FIELD("api")), sizeof record->api);
    g_strlcpy(record->driver, text_field(texts, FIELD("driver")), sizeof record->driver);
    g_strlcpy(record->version, text_field(texts, FIELD("version")), sizeof record->version);
    g_strlcpy(record->shader, text_field(texts, FIELD("shader")), sizeof record->shader);
    // Programs name their output after the scene, so an image must not choose a folder for it.
    const char *name = text_field(texts, FIELD("scene"));
    if (!*name)
        return refuse_field(FIELD("scene"), error);
    g_autofree char *plain_name = g_path_get_basename(name);
    record->scene = scene_from_record(plain_name, text_field(texts, FIELD("parameters")), error);
    if (!record->scene)
        return false;
    const char *recorded_sky = text_field(texts, FIELD("sky-sha256"));
    g_autofree char *sky = *recorded_sky ? sky_hash(record->scene, &record->frame) : NULL;
    record->sky_changed = *recorded_sky && g_strcmp0(sky, recorded_sky) != 0;
    return true;
}

bool trc_image_read_record(const char *path, trc_image_record *record, trc_error *error) {
    *record = (trc_image_record){0};
    g_autoptr(GHashTable) texts =
        is_exr(path) ? read_exr_texts(path, error) : read_png_texts(path, FIELD("parameters"), error);
    if (!texts)
        return false;
    return parse_record(texts, record, error) ||
           (error && fail(error, error->status, "%s: %s", path, error->message));
}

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
