// The sweep against the walk: in each shape, where it leaves tiles, and where its plan changes.
#include "support/picture.h"

#include "device/backend.h"
#include "render/march/sweep_shape.h"
#include "render/renderer.h"

#define STORM "height=2 choppy=1 "
#define WIDE_AND_STEEP                                                                                       \
    "height=0.4 extent=open camera.eye=0,13,-2 camera.aim=1,4,2 camera.zoom=1 sun.elevation=90"

static const SweepShape ANY_SHAPE = {.columns = 16, .stretch_rows = 256, .map_rows = 1280};

// All zeros for a frame that is walked.
static SweepPlan plan_of(const Shot *shot) {
    g_auto(PreparedFrame) prepared = {0};
    assert_true(frame_prepare(&prepared, shot->scene, &shot->frame, NULL));
    SweepPlan plan;
    return plan_sweep(&(DrawJob){.prepared = &prepared, .high_row = shot->frame.height}, ANY_SHAPE, &plan)
               ? plan
               : (SweepPlan){0};
}

static void check_alike(const Shot *shot, const Shot *other, trc_renderer *renderer) {
    g_autofree uint8_t *actual = shot_render(shot, renderer), *expected = shot_render(other, renderer);
    const Agreement agreement = pictures_compare(expected, actual, shot_pixels(shot));
    shot_report(shot, renderer, &agreement);
    assert_true(agreement_is_exact(&agreement, false));
}

static void check_like_the_walk(const Shot *shot, trc_renderer *renderer) {
    Shot walked = *shot;
    walked.frame.method = TRC_METHOD_WALK;
    check_alike(shot, &walked, renderer);
}

static void check_sweep(const Shot *shot, trc_renderer *renderer) {
    assert_true(plan_of(shot).rows.count > 0);
    check_like_the_walk(shot, renderer);
}

typedef struct View {
    double time;
    const char *settings;
} View;

static void check_views(const GPtrArray *renderers, const View *views, size_t count) {
    for (size_t i = 0; i < count * renderers->len; i++) {
        g_auto(Shot) shot = shot_new("ocean", 960, 540, views[i % count].time);
        shot_set(&shot, "%s", views[i % count].settings);
        check_sweep(&shot, renderers->pdata[i / count]);
    }
}

static void folded_rows_are_left_to_the_walk(void **state) {
    static const View VIEWS[] = {
        {47, STORM "wind=1 extent=open camera.eye=0,9,-2 camera.aim=0.5,0,1"},
        {47, STORM "wind=1 extent=open camera.eye=0,9,-2 camera.aim=0.5,0,1 waves=32"},
        // Tiles are left here and there, none of them untried.
        {47, "height=1.76 choppy=1 wind=0.71 extent=open camera.zoom=0.97 camera.eye=0,8.2,0 "
             "camera.aim=-3.1,0,5.6 "
             "camera.roll=-19"},
        // Stiff rows jump from one crossing to another.
        {35.877, STORM "wind=-0.72 heat=0.98 extent=open camera.zoom=1 camera.eye=15.84,3.01,29.94 "
                       "camera.aim=15.84,-7,29.94"},
        // A crest pokes through the outer planes, away from their rows' crossings.
        {8.825, STORM "wind=0.96 heat=0.9 waves=5 extent=open camera.zoom=0.5 camera.eye=7.93,5.56,27.59 "
                      "camera.aim=7.93,-4,27.59"}};
    check_views(*state, VIEWS, G_N_ELEMENTS(VIEWS));
}

static void rows_beside_the_eye_hide_nothing(void **state) {
    static const View VIEWS[] = {// Water behind the eye is level with it.
                                 {53.8, STORM "wind=-0.23 waves=32 extent=open camera.zoom=5 "
                                              "camera.eye=-5.52,0.97,-20.63 camera.aim=3.34,0.96,-25.25"},
                                 // A wide lens crosses the nearest arcs at a slant.
                                 {20.464, STORM "wind=-0.76 waves=12 extent=open camera.zoom=0.5 "
                                                "camera.eye=14.73,3.54,9.78 camera.aim=14.54,1.23,0.05"},
                                 // The sheet's near edge runs away from the eye, and shows its underside.
                                 {40.195, "height=0.15 choppy=0.02 waves=5 heat=0.9 "
                                          "camera.eye=-20.82,1.31,-17.16 camera.aim=-10.92,0.09,-16.44"},
                                 {13, STORM "camera.eye=0,0.9,-2 camera.aim=0,0,3 camera.zoom=0.7"}};
    check_views(*state, VIEWS, G_N_ELEMENTS(VIEWS));
}

static void check_wide_views(const GPtrArray *renderers, const View *views, size_t count,
                             void (*check)(const Shot *shot, trc_renderer *renderer)) {
    for (size_t i = 0; i < count * renderers->len; i++) {
        g_auto(Shot) shot = shot_new("ocean", 640, 360, views[i % count].time);
        shot_set(&shot, "heat=0.9 foam=1 extent=open %s", views[i % count].settings);
        check(&shot, renderers->pdata[i / count]);
    }
}

static void a_wide_lens_crosses_arcs_at_a_slant(void **state) {
    static const View VIEWS[] = {
        // Rows must be closer.
        {58, "waves=12 camera.zoom=0.51 height=1.5 choppy=0.9 camera.eye=0,0.7,0 camera.aim=2,-0.4,4.4"},
        // Folds must be watched for.
        {26, "waves=12 camera.zoom=0.5 height=1.9 choppy=0.8 wind=-0.9 camera.eye=0,0.65,0 "
             "camera.aim=-4.8,0.1,1.1"},
        // Behind the eye, depths waver about 0.
        {19, "waves=12 camera.zoom=0.51 height=1.8 choppy=0.9 wind=0.6 camera.eye=0,3.5,0 "
             "camera.aim=-0.2,-0.5,3"}};
    check_wide_views(*state, VIEWS, G_N_ELEMENTS(VIEWS), check_sweep);
}

static void the_walk_takes_what_a_wide_lens_would_spoil(void **state) {
    static const View VIEWS[] = {
        // The outer columns graze the nearest arcs.
        {22,
         "waves=12 camera.zoom=0.43 height=1 choppy=0.5 wind=0.8 camera.eye=0,1.4,0 camera.aim=4.2,1.3,-2.7"},
        // They lean into a crest on the other side of the eye.
        {56, "camera.zoom=0.28 height=1.5 choppy=0.8 wind=0.1 camera.eye=0,-0.21,0 camera.aim=2.8,-4.3,0.2"},
        // Their nadir is rows away from the middle column's.
        {5, "camera.zoom=0.89 height=1.5 choppy=0.5 wind=-0.6 camera.eye=0,-0.5,0 camera.aim=-2.6,-4.3,-2"},
        // Foam at the bottom of the screen is magnified a hundred times.
        {41, "waves=32 camera.zoom=0.1 height=1.4 choppy=0.9 wind=0.6 camera.eye=0,3.1,0 "
             "camera.aim=-2.2,0.8,3.9"}};
    check_wide_views(*state, VIEWS, G_N_ELEMENTS(VIEWS), check_like_the_walk);
}

static void a_rolled_camera_is_swept(void **state) {
    static const View VIEWS[] = {
        {47, "camera.roll=20 camera.zoom=3 camera.aim=0,2,10"},
        {47, "camera.roll=-40 waves=12"},
        // The middle column meets the water to one side of the eye.
        {48, "camera.roll=-24.3 waves=12 height=1.22 choppy=0.19 wind=0.75 camera.zoom=3.98 "
             "camera.eye=-9.51,3.26,-1.38 camera.aim=-10.28,0.99,8.33"},
        // One side of the screen is nearer than the other.
        {21.6, "camera.roll=49.6 height=0.43 choppy=0.16 wind=0.25 camera.zoom=3.69 "
               "camera.eye=-3.8,9.64,-3.08 camera.aim=-9.83,2.69,-7"},
        // A corner shows water that is nearer than any in the middle column.
        {3.3, "camera.roll=-38.3 height=1.27 choppy=0.96 wind=0.43 camera.zoom=1.77 "
              "camera.eye=-0.24,20.29,-0.67 camera.aim=-4.53,20.27,8.37"},
        // Looking straight down, a roll only turns the camera.
        {47, "camera.roll=130 waves=12 camera.eye=0,9,0 camera.aim=0,0,0"}};
    check_wide_views(*state, VIEWS, G_N_ELEMENTS(VIEWS), check_sweep);
}

static void a_basin_keeps_its_outline(void **state) {
    static const View VIEWS[] = {
        {28.4, "waves=32 wavelength=28.8 height=0.04 extent=basin basin=17.1,31 camera.zoom=41.7 "
               "camera.eye=5.36,6.47,-0.88 camera.aim=8.53,0,15.49"},
        {4.5, "wavelength=100 height=0.3 extent=basin basin=200,0.5 camera.zoom=2 camera.eye=0,6,-15 "
              "camera.aim=0,0,0"}};
    check_views(*state, VIEWS, G_N_ELEMENTS(VIEWS));
}

static void sky_alone_needs_no_rows(void **state) {
    const GPtrArray *renderers = *state;
    g_auto(Shot) shot = shot_new("ocean", 1280, 720, 47);
    shot_set(&shot, "waves=32 camera.aim=0,20,10");
    assert_true(plan_of(&shot).run > 0 && plan_of(&shot).rows.count == 0);
    assert_int_equal(shot_check(&shot, renderers, 2000, NULL), 0);
}

static void water_without_glints_needs_fewer_rows(void **state) {
    g_auto(Shot) shot = shot_new("ocean", 960, 540, 47);
    shot_set(&shot, WIDE_AND_STEEP);
    const int with_glints = plan_of(&shot).rows.count;
    shot_set(&shot, "sun.elevation=4");
    assert_in_range(plan_of(&shot).rows.count, 1, with_glints - 1);
    FOR_RENDERERS (renderer, state)
        check_sweep(&shot, *renderer);
}

static void rows_start_at_the_waters_near_edge(void **state) {
    static const char *const VIEWS[] = {
        "camera.eye=0,18,-2 camera.aim=-0.5,0,3",
        "camera.eye=0,18,-2 camera.aim=2,0,3 camera.roll=-20 waves=12",
        // The nearest water is a corner, and then the middle of a side.
        "extent=basin basin=30,30 camera.eye=-22,14,-22 camera.aim=-16,0,-16 waves=12",
        "extent=basin basin=60,20 camera.eye=0,14,-16 camera.aim=3,0,-8"};
    for (size_t i = 0; i < G_N_ELEMENTS(VIEWS); i++) {
        g_auto(Shot) shot = shot_new("ocean", 640, 360, 47);
        shot_set(&shot, "look=lit camera.zoom=1 %s", VIEWS[i]);
        const float first = row_distance(plan_of(&shot).rows, ROWS_BEFORE);
        FOR_RENDERERS (renderer, state)
            check_sweep(&shot, *renderer);
        shot_set(&shot, "extent=open");
        assert_true(row_distance(plan_of(&shot).rows, ROWS_BEFORE) < first - 4);
    }
}

static void leaning_planes_meet_only_faded_waves_from_far_up(void **state) {
    g_auto(Shot) shot = shot_new("ocean", 960, 540, 47);
    shot_set(&shot, "height=1.67 choppy=0.8 wind=-0.32 extent=open camera.zoom=1.22 camera.roll=21 "
                    "camera.eye=0,19.45,-2 camera.aim=1.55,14.52,6.56");
    assert_true(plan_of(&shot).least_stiffness == 0);
    FOR_RENDERERS (renderer, state)
        check_sweep(&shot, *renderer);
    shot_set(&shot, "camera.eye=0,5.45,-2 camera.aim=1.55,0.52,6.56");
    assert_true(plan_of(&shot).least_stiffness > 0);
}

// Under this roll, only a few columns, well off the middle, pass over the short waves below the eye.
static void the_plane_through_the_nadir_counts_wherever_it_is(void **state) {
    static const View VIEWS[] = {
        {47, "waves=32 wavelength=6 height=0.69 extent=open sun.elevation=85 camera.zoom=1 "
             "camera.roll=22.11 camera.eye=0,40,0 camera.aim=0,0,23.613"}};
    check_views(*state, VIEWS, G_N_ELEMENTS(VIEWS));
}

static SweepShape shape_of(const Shot *shot, Device *device, SweepPlan *plan) {
    g_auto(PreparedFrame) prepared = {0};
    assert_true(frame_prepare(&prepared, shot->scene, &shot->frame, NULL));
    SweepShape shape;
    assert_true(
        shape_sweep(&(DrawJob){&prepared, .high_row = shot->frame.height, .device = device}, &shape, plan));
    return shape;
}

// Nothing is drawn, so any device can be imagined.
static void every_device_gets_a_shape_that_fits(void **state G_GNUC_UNUSED) {
    static const char *const SETTINGS[] = {"waves=8", "waves=32", "fade=off", "look=pond", WIDE_AND_STEEP};
    static const DeviceLimits KINDS[] = {{.lanes = 16, .group_size = 1},
                                         {.lanes = 1, .group_size = 128},
                                         {.lanes = 1, .group_size = 256},
                                         {.lanes = 1, .group_size = 1024}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(SETTINGS); i++) {
        g_auto(Shot) shot = shot_new("ocean", 1920, 1080, 47);
        shot_set(&shot, "%s", SETTINGS[i / 2]);
        shot.frame.samples = i % 2 ? SAMPLE_BATCH : 1;
        for (size_t kind = 0; kind < G_N_ELEMENTS(KINDS); kind++)
            for (size_t kilobytes = 32; kilobytes <= 256; kilobytes += 4) {
                Device device = {.info.compute_units = 100, .limits = KINDS[kind]};
                device.limits.local_memory = kilobytes * 1024;
                SweepPlan plan;
                const SweepShape shape = shape_of(&shot, &device, &plan);
                assert_in_range(stretch_bytes(shape, shape.map_rows), 1, device.limits.local_memory);
                assert_in_range(shape.group_size, 1, device.limits.group_size);
                assert_in_range(plan.band_rows, 1, shape.map_rows);
            }
    }
}

static void a_roomy_gpu_takes_many_rows_in_one_pass(void **state) {
    static const char *const SETTINGS[] = {"waves=8", "waves=32", "waves=8 camera.roll=40 camera.zoom=0.7"};
    Device roomy = {.info.compute_units = 100,
                    .limits = {.lanes = 1, .group_size = 1024, .local_memory = (size_t)227 * 1024}};
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++) {
        g_auto(Shot) shot = shot_new("ocean", 1920, 1080, 47);
        shot_set(&shot, WIDE_AND_STEEP " %s", SETTINGS[i]);
        SweepPlan plan;
        const SweepShape shape = shape_of(&shot, &roomy, &plan);
        assert_true(plan.rows.count > ANY_SHAPE.stretch_rows && shape.is_one_pass);
        assert_int_equal(shape.columns, 2 * plan.run);
        FOR_RENDERERS (renderer, state)
            for (int samples = 1; samples <= 2 && device_lanes((*renderer)->device) == 1; samples++) {
                shot.frame.samples = samples;
                check_sweep(&shot, *renderer);
            }
    }
}

// The shot must need several stretches, and may leave tiles. Returns its bands.
static int check_cramped(const Shot *shot, trc_renderer *renderer, size_t kilobytes) {
    DeviceLimits *limits = &renderer->device->limits, own = *limits;
    limits->local_memory = MIN(own.local_memory, kilobytes * 1024);
    SweepPlan plan;
    const SweepShape shape = shape_of(shot, renderer->device, &plan);
    assert_true(plan.rows.count > shape.stretch_rows && plan.least_stiffness > 0);
    check_sweep(shot, renderer);
    *limits = own;
    return plan.bands;
}

static void the_smallest_shapes_draw_in_stretches_and_bands(void **state) {
    const GPtrArray *renderers = *state;
    g_auto(Shot) shot = shot_new("ocean", 1201, 801, 47);
    shot_set(&shot, STORM "wind=1 extent=open camera.zoom=0.7 camera.eye=0,9,-2 camera.aim=2,0,1");
    shot.frame.samples = 3;
    for (guint i = 0; i < renderers->len; i++) {
        trc_renderer *renderer = renderers->pdata[i];
        assert_true(check_cramped(&shot, renderer, 32) > 1);
        if (device_lanes(renderer->device) == 1)
            check_cramped(&shot, renderer, 48);
    }
}

// The walk draws again the pixels of its nearer stretches.
static void a_tile_that_is_left_late_counts_each_sample_once(void **state) {
    const GPtrArray *renderers = *state;
    g_auto(Shot) shot = shot_new("ocean", 320, 240, 20);
    shot_set(&shot, "height=1.9 choppy=1 wind=-0.3 heat=0.9 foam=1 extent=open camera.zoom=0.6 "
                    "camera.eye=0,1.9,0 camera.aim=1.2,0,-0.2");
    shot.frame.samples = 3;
    for (guint i = 0; i < renderers->len; i++)
        check_cramped(&shot, renderers->pdata[i], 32);
}

// A GPU draws them four to a launch, from the first one's knots. The storm also has tiles left to the walk.
static void later_samples_meet_their_own_water(void **state) {
    static const char *const SETTINGS[] = {"camera.zoom=6", "camera.zoom=3 waves=32",
                                           STORM "wind=1 extent=open camera.eye=0,9,-2 camera.aim=0.5,0,1"};
    const GPtrArray *renderers = *state;
    for (guint i = 0; i < renderers->len * G_N_ELEMENTS(SETTINGS); i++) {
        g_auto(Shot) shot = shot_new("ocean", 1100, 360, 47);
        shot_set(&shot, "%s", SETTINGS[i % G_N_ELEMENTS(SETTINGS)]);
        shot.frame.samples = i % 2 ? SAMPLE_BATCH + 2 : 2;
        check_sweep(&shot, renderers->pdata[i / G_N_ELEMENTS(SETTINGS)]);
    }
}

// Waves this low lose their pinch as they fade, which higher ones are spared.
static void low_waves_keep_the_shaders_pinch(void **state) {
    static const View VIEWS[] = {{47, "height=0.0003 choppy=1"}, {47, "height=0.05 choppy=1"}};
    check_views(*state, VIEWS, G_N_ELEMENTS(VIEWS));
}

static bool is_planned_alike(SweepPlan a, SweepPlan b) {
    return a.rows.count == b.rows.count && a.run == b.run &&
           (a.least_stiffness > 0) == (b.least_stiffness > 0);
}

static SweepPlan plan_at(Shot *shot, const char *format, double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    shot_set(shot, "%s%s", format, g_ascii_dtostr(text, sizeof text, value));
    return plan_of(shot);
}

// Draws the frames on both sides of each change of plan, and returns how many there were.
static int check_changes(trc_renderer *renderer, const char *settings, const char *key, double from,
                         double to) {
    g_auto(Shot) before = shot_new("ocean", 640, 360, 47);
    g_auto(Shot) after = shot_new("ocean", 640, 360, 47);
    shot_set(&before, "%s", settings);
    shot_set(&after, "%s", settings);
    int changes = 0;
    for (; !is_planned_alike(plan_at(&before, key, from), plan_at(&after, key, to)); changes++) {
        const SweepPlan first = plan_of(&before);
        double same = from;
        for (from = to; from - same > 1e-7;) {
            const double middle = (same + from) / 2;
            *(is_planned_alike(first, plan_at(&after, key, middle)) ? &same : &from) = middle;
        }
        assert_false(is_planned_alike(plan_at(&before, key, same), plan_at(&after, key, from)));
        check_alike(&before, &after, renderer);
    }
    return changes;
}

static void a_change_of_plan_does_not_show(void **state) {
    const GPtrArray *renderers = *state;
    for (guint i = 0; i < renderers->len; i++) {
        assert_true(check_changes(renderers->pdata[i],
                                  "extent=open camera.eye=0,7,0 camera.aim=0,0,4 choppy=1", "height=", 0.1,
                                  2) >= 2);
        assert_true(check_changes(renderers->pdata[i], "waves=32", "camera.zoom=", 0.7, 3) >= 2);
        assert_true(check_changes(renderers->pdata[i], "waves=32", "camera.roll=", 0, 50) >= 2);
    }
    // Unfaded waves need more rows as they shorten, until the frame is walked.
    g_auto(Shot) shot = shot_new("ocean", 640, 360, 47);
    shot_set(&shot, "fade=off");
    double swept = 40, walked = 0.5;
    assert_true(plan_at(&shot, "wavelength=", swept).rows.count > 0 &&
                plan_at(&shot, "wavelength=", walked).rows.count == 0);
    while (swept - walked > 1e-3)
        *(plan_at(&shot, "wavelength=", (swept + walked) / 2).rows.count > 0 ? &swept : &walked) =
            (swept + walked) / 2;
    plan_at(&shot, "wavelength=", swept);
    for (guint i = 0; i < renderers->len; i++)
        check_sweep(&shot, renderers->pdata[i]);
}

// A device works out the phases of a table that it already has.
static void a_kept_table_gives_the_bytes_of_a_new_one(void **state) {
    const GPtrArray *renderers = *state;
    for (guint i = 0; i < renderers->len; i++) {
        g_auto(Shot) shot = shot_new("ocean", 320, 180, 3);
        shot_set(&shot, "waves=65");
        g_free(shot_render(&shot, renderers->pdata[i]));
        shot.frame.time = 9e6;
        shot_set(&shot, "camera.eye=70000,2.4,-5 camera.aim=70000,1,5");
        g_autofree uint8_t *kept = shot_render(&shot, renderers->pdata[i]);
        g_auto(Shot) other = shot_new("ocean", 320, 180, 3);
        shot_set(&other, "waves=65 wind=0.3");
        g_free(shot_render(&other, renderers->pdata[i]));
        g_autofree uint8_t *sent = shot_render(&shot, renderers->pdata[i]);
        assert_memory_equal(kept, sent, 4 * shot_pixels(&shot));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(folded_rows_are_left_to_the_walk),
                                       cmocka_unit_test(rows_beside_the_eye_hide_nothing),
                                       cmocka_unit_test(a_wide_lens_crosses_arcs_at_a_slant),
                                       cmocka_unit_test(the_walk_takes_what_a_wide_lens_would_spoil),
                                       cmocka_unit_test(a_rolled_camera_is_swept),
                                       cmocka_unit_test(a_basin_keeps_its_outline),
                                       cmocka_unit_test(sky_alone_needs_no_rows),
                                       cmocka_unit_test(water_without_glints_needs_fewer_rows),
                                       cmocka_unit_test(rows_start_at_the_waters_near_edge),
                                       cmocka_unit_test(leaning_planes_meet_only_faded_waves_from_far_up),
                                       cmocka_unit_test(the_plane_through_the_nadir_counts_wherever_it_is),
                                       cmocka_unit_test(every_device_gets_a_shape_that_fits),
                                       cmocka_unit_test(a_roomy_gpu_takes_many_rows_in_one_pass),
                                       cmocka_unit_test(the_smallest_shapes_draw_in_stretches_and_bands),
                                       cmocka_unit_test(a_tile_that_is_left_late_counts_each_sample_once),
                                       cmocka_unit_test(later_samples_meet_their_own_water),
                                       cmocka_unit_test(low_waves_keep_the_shaders_pinch),
                                       cmocka_unit_test(a_change_of_plan_does_not_show),
                                       cmocka_unit_test(a_kept_table_gives_the_bytes_of_a_new_one)};
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
