// Wave tables as wholes: many waves keep the sea's roughness, and a table that folds is refused.
#include "support/near.h"
#include "support/picture.h"

#include "kernels/dialect/c.h"
#include "kernels/sea/foam.h"

#include <math.h>

typedef struct Survey {
    double height, slope; // root mean squares
    double foam;          // the mean amount
} Survey;

// Over the 12 m square in front of the usual camera, in the first minute.
static Survey survey(trc_renderer *renderer, const char *scene, int waves) {
    enum { POINTS = 6000 };
    g_auto(Shot) shot = shot_new(scene, 1, 1, 0);
    shot_set(&shot, "waves=%d fade=off choppy=0.85", waves);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree trc_probe_point *points = g_new(trc_probe_point, POINTS);
    g_autofree trc_surface_point *water = g_new(trc_surface_point, POINTS);
    for (int i = 0; i < POINTS; i++) {
        points[i].x = g_rand_double_range(random, -6, 6);
        points[i].z = g_rand_double_range(random, 1, 13);
        points[i].time = g_rand_double_range(random, 0, 60);
    }
    assert_true(trc_probe(renderer, shot.scene, TRC_PROBE_REST, points, POINTS, water, NULL));
    Survey sum = {0};
    for (int i = 0; i < POINTS; i++) {
        sum.height += pow(water[i].y, 2);
        sum.slope += pow(water[i].normal[0], 2) + pow(water[i].normal[2], 2);
        sum.foam += foam_amount_of(water[i].squeeze);
    }
    return (Survey){sqrt(sum.height / POINTS), sqrt(sum.slope / POINTS), sum.foam / POINTS};
}

static void more_waves_keep_the_roughness_and_foam_in_view(void **state) {
    static const int COUNTS[] = {16, 64, 256, 1024, TRC_MAX_WAVES};
    trc_renderer *renderer = ((GPtrArray *)*state)->pdata[0];
    for (int pond = 0; pond < 2; pond++) {
        const char *scene = pond ? "pond" : "ocean";
        const Survey eight = survey(renderer, scene, 8);
        for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++) {
            const Survey many = survey(renderer, scene, COUNTS[i]);
            print_message("%s, %d waves: %.3f m, slope %.3f, foam %.3f; with 8: %.3f, %.3f, %.3f\n", scene,
                          COUNTS[i], many.height, many.slope, many.foam, eight.height, eight.slope,
                          eight.foam);
            assert_near(many.height / eight.height, 1, 0.25);
            assert_near(many.slope / eight.slope, 1, 0.12);
            assert_near(many.foam / eight.foam, 1, 0.2);
        }
    }
}

static Shot listed_shot(const char *waves, const char *settings) {
    g_autofree char *yaml =
        g_strdup_printf("{base: open-sea, look: lit, filter: off, wave_list: [%s]}", waves);
    Shot shot = shot_new("open-sea", 640, 360, 47);
    trc_scene_free(shot.scene);
    shot.scene = trc_scene_from_yaml("list", yaml, NULL);
    shot_set(&shot, "%s", settings);
    return shot;
}

static void a_sea_that_folds_is_refused_with_the_choppy_that_fits(void **state) {
    static const struct {
        const char *waves, *settings, *fits;
    } CASES[] = {{"{length: 20, amplitude: 3}", "height=2 camera.eye=0,12,0", "choppy=0.53"},
                 {"{length: 20, amplitude: 2}, {length: 13, amplitude: 1.3, heading: 10}, "
                  "{length: 7, amplitude: .7, heading: -10}",
                  "height=1", "choppy=0.54"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Shot) shot = listed_shot(CASES[i].waves, CASES[i].settings);
        for (trc_method method = 0; method < TRC_METHOD_COUNT; method++) {
            trc_error error;
            shot.frame.method = method;
            const bool draws_triangles = method == TRC_METHOD_GRID || method == TRC_METHOD_RASTER;
            assert_int_equal(trc_frame_check(shot.scene, &shot.frame, &error), draws_triangles);
            assert_true(draws_triangles ||
                        (strstr(error.message, "fold") && strstr(error.message, CASES[i].fits)));
        }
        shot.frame.method = TRC_METHOD_MARCH;
        shot_set(&shot, "%s", CASES[i].fits);
        assert_int_equal(shot_check(&shot, *state, 20000, NULL), 0);
    }
}

static void steep_waves_that_cross_do_not_count_as_a_fold(void **state) {
    g_auto(Shot) shot =
        listed_shot("{length: 20, amplitude: 2.5}, {length: 13, amplitude: 1.6, heading: 90}", "height=1");
    assert_int_equal(shot_check(&shot, *state, 20000, NULL), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_waves_keep_the_roughness_and_foam_in_view),
        cmocka_unit_test(a_sea_that_folds_is_refused_with_the_choppy_that_fits),
        cmocka_unit_test(steep_waves_that_cross_do_not_count_as_a_fold)};
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
