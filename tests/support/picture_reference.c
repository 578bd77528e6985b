#include "support/picture.h"

#include <png.h>

typedef struct Reference {
    const char *name, *scene;
    int width, height;
    double time;
    const char *settings;
} Reference;

static const Reference REFERENCES[REFERENCE_FRAMES] = {
    {"ocean-1080p", "ocean", 1920, 1080, 47, ""},
    {"ocean", "ocean", 640, 360, 47, ""},
    {"ocean-storm", "ocean", 640, 360, 12.5, "height=2 choppy=1 wind=-0.6 foam=1 heat=0.2"},
    {"ocean-calm", "ocean", 640, 360, 3.25, "height=0.25 choppy=0.3 wind=0.8 speed=2.5 heat=0.9"},
    {"ocean-portrait", "ocean", 271, 481, 30, ""},
    {"ocean-flat", "ocean", 640, 360, 1, "height=0"},
    {"sine", "sine", 640, 360, 2, ""},
    {"gerstner", "gerstner", 640, 360, 2, ""},
    {"eight-waves", "eight-waves", 640, 360, 20, ""},
    {"sky-mirror", "sky-mirror", 640, 360, 20, ""},
};

Shot reference_shot(size_t index) {
    const Reference *reference = &REFERENCES[index];
    Shot shot = shot_new(reference->scene, reference->width, reference->height, reference->time);
    shot_set(&shot, "%s", reference->settings);
    return shot;
}

uint8_t *picture_read(const char *path, int width, int height) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        fail_msg("%s: %s; run the test from the repository's root", path, image.message);
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    image.format = PNG_FORMAT_RGBA;
    uint8_t *rgba = g_malloc_n((size_t)image.width * image.height, 4);
    assert_true(png_image_finish_read(&image, NULL, rgba, 0, NULL));
    return rgba;
}

static uint8_t *read_picture(size_t index, const char *kind) {
    const Reference *reference = &REFERENCES[index];
    g_autofree char *path = g_strdup_printf("tests/reference/%s.%s.png", reference->name, kind);
    return picture_read(path, reference->width, reference->height);
}

uint8_t *reference_picture(size_t index) {
    return read_picture(index, "exact");
}

uint8_t *reference_grid_picture(size_t index) {
    return read_picture(index, "grid384");
}
