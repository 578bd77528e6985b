// `march` against the frames of the original Metal shader.
#include "support/picture.h"

static void every_device_draws_the_reference_frames(void **state) {
    const GPtrArray *renderers = *state;
    size_t failures = 0;
    for (size_t index = 0; index < REFERENCE_FRAMES; index++) {
        g_auto(Shot) shot = reference_shot(index);
        g_autofree uint8_t *expected = reference_picture(index);
        for (guint i = 0; i < renderers->len; i++) {
            g_autofree uint8_t *actual = shot_render(&shot, renderers->pdata[i]);
            const Agreement agreement = pictures_compare(expected, actual, shot_pixels(&shot));
            if (!agreement_is_exact(&agreement, true)) {
                print_message("FAILED: ");
                failures++;
            }
            shot_report(&shot, renderers->pdata[i], &agreement);
        }
    }
    assert_int_equal(failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_device_draws_the_reference_frames)};
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
