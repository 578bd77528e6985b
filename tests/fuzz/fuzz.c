#include "fuzz.h"

#include <math.h>
#include <string.h>

void fuzz_write(const uint8_t *data, size_t size) {
    if (!g_file_set_contents_full(FUZZ_FILE, (const char *)data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
                                  NULL))
        g_error("cannot write in the working folder");
}

void fuzz_check_refusal(const trc_error *error) {
    const char *message = error->message;
    if (error->status != TRC_ERROR_INPUT || !*message || strpbrk(message, "\r\n\033") ||
        !g_utf8_validate(message, -1, NULL))
        g_error("a bad refusal, of status %d: %s", error->status, message);
}

void fuzz_check_scene(trc_scene *scene) {
    size_t count = 0;
    const trc_wave *waves = trc_scene_waves(scene, &count);
    for (const trc_wave *wave = waves; wave < waves + count; wave++)
        g_assert_true(isfinite(wave->heading_x + wave->heading_z + wave->wavenumber + wave->amplitude +
                               wave->pinch + wave->frequency + wave->phase));
    trc_error error = {0};
    g_autofree char *saved = trc_scene_to_yaml(scene);
    trc_scene *again = trc_scene_from_yaml("saved", saved, &error);
    if (!again)
        g_error("a saved scene does not open: %s", error.message);
    g_autofree char *saved_again = trc_scene_to_yaml(again);
    g_assert_cmpstr(saved, ==, saved_again);
    trc_scene_free(again);
    trc_scene_free(scene);
}
