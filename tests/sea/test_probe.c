// trc_probe against the original Metal shader's points, the oracle, its own inverse and its own motion.
#include "support/near.h"
#include "support/picture.h"

enum { POINTS = 200 };

static const double TOLERANCE = 1e-4;

// Where and when to probe a sea.
typedef struct Survey {
    const char *settings;
    double x, z, time;
} Survey;

static const Survey SURVEYS[] = {
    {"height=1", 0, 0, 0},
    {"height=2 choppy=1 wind=0.7 speed=1.7", 0, 0, 30},
    {"height=2 choppy=1 camera.eye=48000,5,-64000", 48000, -64000, 0},
    {"height=2 choppy=1 camera.eye=-80000,5,0", -80000, 0, TRC_MAX_TIME - 61},
    {"fade=off", 0, 80000, -TRC_MAX_TIME + 1},
    {"waves=64 height=2 choppy=1", 0, 0, 1e6},
    {"filter=on fade=off", 0, 0, 0},
};

typedef void Check(trc_renderer *renderer, const Shot *shot, const trc_probe_point points[POINTS]);

static void probe(trc_renderer *renderer, const Shot *shot, trc_probe_space space,
                  const trc_probe_point points[POINTS], trc_surface_point results[POINTS]) {
    trc_error error;
    if (!trc_probe_as_drawn(renderer, shot->scene, &shot->frame, space, points, POINTS, results, &error))
        fail_msg("%s\n%s", error.message, error.detail);
}

static void expect_same_water(const trc_surface_point *actual, const trc_surface_point *expected) {
    assert_near(actual->rest_x, expected->rest_x, TOLERANCE);
    assert_near(actual->rest_z, expected->rest_z, TOLERANCE);
    assert_near(actual->x, expected->x, TOLERANCE);
    assert_near(actual->y, expected->y, TOLERANCE);
    assert_near(actual->z, expected->z, TOLERANCE);
    assert_near(actual->squeeze, expected->squeeze, TOLERANCE);
    for (int axis = 0; axis < 3; axis++)
        assert_near(actual->normal[axis], expected->normal[axis], TOLERANCE);
}

static void read_reference(trc_probe_point points[POINTS], trc_surface_point expected[POINTS]) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents("tests/reference/ocean-probe.csv", &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    assert_int_equal(g_strv_length(lines), POINTS + 1);
    assert_string_equal(lines[0], "rest_x,rest_z,time,x,y,z,nx,ny,nz,squeeze");
    for (size_t i = 0; i < POINTS; i++) {
        double row[10];
        g_auto(GStrv) cells = g_strsplit(lines[i + 1], ",", -1);
        assert_int_equal(g_strv_length(cells), G_N_ELEMENTS(row));
        for (size_t column = 0; column < G_N_ELEMENTS(row); column++)
            row[column] = g_ascii_strtod(cells[column], NULL);
        points[i] = (trc_probe_point){row[0], row[1], row[2]};
        expected[i] = (trc_surface_point){.rest_x = row[0],
                                          .rest_z = row[1],
                                          .x = row[3],
                                          .y = row[4],
                                          .z = row[5],
                                          .normal = {(float)row[6], (float)row[7], (float)row[8]},
                                          .squeeze = (float)row[9]};
    }
}

static void rest_points_match_the_metal_shader(void **state) {
    const GPtrArray *renderers = *state;
    g_auto(Shot) shot = shot_new("ocean", 1, 1, 0);
    trc_probe_point points[POINTS];
    trc_surface_point expected[POINTS];
    trc_surface_point actual[POINTS];
    read_reference(points, expected);
    for (guint device = 0; device < renderers->len; device++) {
        probe(renderers->pdata[device], &shot, TRC_PROBE_REST, points, actual);
        for (size_t i = 0; i < POINTS; i++)
            expect_same_water(&actual[i], &expected[i]);
    }
}

static void check_every_survey(const GPtrArray *renderers, Check *check) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (const Survey *survey = SURVEYS; survey < SURVEYS + G_N_ELEMENTS(SURVEYS); survey++) {
        g_auto(Shot) shot = shot_new("ocean", 160, 90, 0);
        shot_set(&shot, "%s", survey->settings);
        trc_probe_point points[POINTS];
        for (size_t i = 0; i < POINTS; i++) {
            points[i].x = survey->x + g_rand_double_range(random, -40, 40);
            points[i].z = survey->z + g_rand_double_range(random, -40, 40);
            points[i].time = survey->time + g_rand_double_range(random, 0, 60);
        }
        for (guint device = 0; device < renderers->len; device++) {
            print_message("%s, %s\n", trc_renderer_device(renderers->pdata[device])->id, shot.words->str);
            check(renderers->pdata[device], &shot, points);
        }
    }
}

static trc_surface_point oracle_water(Shot shot, trc_probe_point point) {
    shot.frame.time = point.time;
    g_autoptr(Oracle) oracle = shot_oracle(&shot);
    const Vector eye = oracle->look.eye;
    const OracleHit water = oracle_sea_point(&oracle->sea, point.x - eye.x, point.z - eye.z);
    return (trc_surface_point){
        .rest_x = point.x,
        .rest_z = point.z,
        .x = eye.x + water.point.x,
        .y = eye.y + water.point.y,
        .z = eye.z + water.point.z,
        .normal = {(float)water.normal.x, (float)water.normal.y, (float)water.normal.z},
        .squeeze = (float)water.squeeze};
}

static void check_against_oracle(trc_renderer *renderer, const Shot *shot,
                                 const trc_probe_point points[POINTS]) {
    trc_surface_point actual[POINTS];
    probe(renderer, shot, TRC_PROBE_REST, points, actual);
    for (size_t i = 0; i < POINTS; i++) {
        const trc_surface_point expected = oracle_water(*shot, points[i]);
        expect_same_water(&actual[i], &expected);
    }
}

static void check_inverse(trc_renderer *renderer, const Shot *shot, const trc_probe_point points[POINTS]) {
    trc_surface_point moved[POINTS];
    trc_probe_point in_world[POINTS];
    trc_surface_point found[POINTS];
    probe(renderer, shot, TRC_PROBE_REST, points, moved);
    for (size_t i = 0; i < POINTS; i++)
        in_world[i] = (trc_probe_point){moved[i].x, moved[i].z, points[i].time};
    probe(renderer, shot, TRC_PROBE_WORLD, in_world, found);
    for (size_t i = 0; i < POINTS; i++)
        expect_same_water(&found[i], &moved[i]);
}

static void probe_later(trc_renderer *renderer, const Shot *shot, const trc_probe_point points[POINTS],
                        double delay, trc_surface_point results[POINTS]) {
    trc_probe_point later[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        later[i] = (trc_probe_point){points[i].x, points[i].z, points[i].time + delay};
    probe(renderer, shot, TRC_PROBE_REST, later, results);
}

static void check_velocity(trc_renderer *renderer, const Shot *shot, const trc_probe_point points[POINTS]) {
    const double step = 1.0 / 128; // s
    const double tolerance = 3e-3; // m/s: the difference's own truncation and rounding
    trc_surface_point before[POINTS];
    trc_surface_point now[POINTS];
    trc_surface_point after[POINTS];
    probe_later(renderer, shot, points, -step, before);
    probe_later(renderer, shot, points, 0, now);
    probe_later(renderer, shot, points, step, after);
    for (size_t i = 0; i < POINTS; i++) {
        assert_near(now[i].velocity[0], (after[i].x - before[i].x) / (2 * step), tolerance);
        assert_near(now[i].velocity[1], (after[i].y - before[i].y) / (2 * step), tolerance);
        assert_near(now[i].velocity[2], (after[i].z - before[i].z) / (2 * step), tolerance);
    }
}

static void rest_points_match_the_oracle(void **state) {
    check_every_survey(*state, check_against_oracle);
}

static void world_points_invert_rest_points(void **state) {
    check_every_survey(*state, check_inverse);
}

static void velocity_matches_finite_differences(void **state) {
    check_every_survey(*state, check_velocity);
}

// One wave, 2 m long and 0.1 m high, in a tank that the camera sees only 28 m of.
static void the_sea_itself_owes_nothing_to_the_camera(void **state) {
    static const char *const VIEWS[] = {"fade=on", "filter=on", "camera.eye=9000.1,50,-300.7"};
    const GPtrArray *renderers = *state;
    trc_scene *tank = trc_scene_from_yaml("tank", "wave_list: [{length: 2, amplitude: 0.1}]", NULL);
    const double frequency = sqrt(9.81 * G_PI);
    trc_probe_point points[POINTS];
    for (int i = 0; i < POINTS; i++)
        points[i] = (trc_probe_point){-i, 0.7 * i * i, 0.01 * i};
    for (guint device = 0; device < renderers->len; device++) {
        trc_surface_point water[G_N_ELEMENTS(VIEWS)][POINTS] = {0};
        for (size_t view = 0; view < G_N_ELEMENTS(VIEWS); view++) {
            g_auto(Shot) shot = {trc_scene_copy(tank), .words = g_string_new("tank")};
            shot_set(&shot, "%s", VIEWS[view]);
            assert_true(trc_probe(renderers->pdata[device], shot.scene, TRC_PROBE_REST, points, POINTS,
                                  water[view], NULL));
            for (int i = 0; i < POINTS; i++) {
                assert_near(water[view][i].y, 0.1 * sin(-G_PI * points[i].z - frequency * points[i].time),
                            TOLERANCE);
                assert_near(water[view][i].y, water[0][i].y, 0);
            }
        }
    }
    trc_error error = {0};
    assert_false(trc_probe_as_drawn(renderers->pdata[0], tank, &(trc_frame){0}, TRC_PROBE_REST, points, 1,
                                    &(trc_surface_point){0}, &error));
    assert_int_equal(error.status, TRC_ERROR_INPUT);
    trc_scene_free(tank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rest_points_match_the_metal_shader),
        cmocka_unit_test(rest_points_match_the_oracle),
        cmocka_unit_test(the_sea_itself_owes_nothing_to_the_camera),
        cmocka_unit_test(world_points_invert_rest_points),
        cmocka_unit_test(velocity_matches_finite_differences),
    };
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
