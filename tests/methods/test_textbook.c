// `textbook`: the same sea as the exact methods, to the accuracy that such a marcher has.
#include "support/picture.h"

static void check(const Shot *shot, const uint8_t *expected, trc_renderer *renderer, double decibels) {
    Shot textbook = *shot;
    textbook.frame.method = TRC_METHOD_TEXTBOOK;
    g_autofree uint8_t *actual = shot_render(&textbook, renderer);
    const Agreement agreement = pictures_compare(expected, actual, shot_pixels(shot));
    shot_report(&textbook, renderer, &agreement);
    assert_true(agreement_psnr(&agreement) > decibels);
}

static void the_ocean_is_44_decibels_from_exact(void **state) {
    enum { OCEAN = 1 };
    const GPtrArray *renderers = *state;
    g_auto(Shot) shot = reference_shot(OCEAN);
    g_autofree uint8_t *exact = reference_picture(OCEAN);
    for (guint i = 0; i < renderers->len; i++)
        check(&shot, exact, renderers->pdata[i], 44);
}

static void check_against_march(const GPtrArray *renderers, const Shot *shot) {
    for (guint i = 0; i < renderers->len; i++) {
        g_autofree uint8_t *exact = shot_render(shot, renderers->pdata[i]);
        check(shot, exact, renderers->pdata[i], 40);
    }
}

static void the_open_sea_is_drawn_with_several_samples(void **state) {
    g_auto(Shot) shot = shot_new("ocean", 101, 75, 9);
    shot_set(&shot, "extent=open camera.eye=3,6,1 camera.aim=-5,1,-9");
    shot.frame.samples = 4;
    check_against_march(*state, &shot);
}

// So many waves split a CPU's frame into several launches, across as well as up.
static void thousands_of_waves_are_drawn(void **state) {
    g_auto(Shot) shot = shot_new("ocean", 530, 2, 9);
    shot_set(&shot, "waves=2048 extent=open camera.eye=0,6,0 camera.aim=0,0,3 camera.zoom=100");
    check_against_march(*state, &shot);
}

// Grazing rays need more steps than one launch may take.
static void rays_carry_on_across_launches(void **state) {
    g_auto(Shot) shot = shot_new("ocean", 21, 12, 9);
    shot_set(&shot, "waves=1024 extent=open camera.zoom=4");
    shot.frame.samples = 3;
    check_against_march(*state, &shot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ocean_is_44_decibels_from_exact),
        cmocka_unit_test(the_open_sea_is_drawn_with_several_samples),
        cmocka_unit_test(thousands_of_waves_are_drawn),
        cmocka_unit_test(rays_carry_on_across_launches),
    };
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
