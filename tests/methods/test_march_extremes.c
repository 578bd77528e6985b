// `march` against the oracle at the ends of the parameters' ranges.
#include "support/picture.h"

typedef struct Extreme {
    double time;
    const char *settings;
} Extreme;

static void check_all(const GPtrArray *renderers, const Extreme *extremes, size_t count) {
    size_t failures = 0;
    for (size_t i = 0; i < count; i++) {
        g_auto(Shot) shot = shot_new("ocean", 960, 540, extremes[i].time);
        shot_set(&shot, "%s", extremes[i].settings);
        failures += shot_check(&shot, renderers, 15000, NULL);
    }
    assert_int_equal(failures, 0);
}

static void each_parameter_reaches_its_limits(void **state) {
    static const Extreme EXTREMES[] = {
        {47, "wavelength=0.1 extent=open camera.eye=0,0.02,0 camera.aim=0,0,0.2"},
        {47, "wavelength=1000 extent=open camera.eye=0,20,0 camera.aim=0,15,60"},
        {47, "falloff=0.25"},
        {47, "slope=0"},
        {47, "slope=0.5 camera.eye=0,4,-2"},
        {47, "height=0.005 choppy=1"},
        {47, "fade=off extent=open"},
        {47, "camera.zoom=0.05 extent=open"},
        {47, "camera.zoom=100 camera.aim=0,0,50"},
        {47, "camera.zoom=0.1 extent=open camera.eye=0,2,0 camera.aim=0,10,0"},
        {47, "look=pond waves=12 depth=20 ripples=1 extent=open camera.eye=32000,2,32000 "
             "camera.aim=32004,0.4,32009"},
        {47, "camera.eye=9999999,3,-9999999 camera.aim=9999999,2,-9999990"},
    };
    check_all(*state, EXTREMES, G_N_ELEMENTS(EXTREMES));
}

// These once were wrong along a crest's edge, or had holes.
static void hard_seas_keep_their_silhouettes(void **state) {
    static const Extreme EXTREMES[] = {
        // The eye is 1 cm over the water.
        {16.3, "falloff=0.6297 extent=open camera.eye=92.9,-0.267,80.78 camera.aim=89.19,-1.0612,90.03"},
        // Eight waves of one length.
        {34.6, "falloff=1 wind=0.7551 extent=open camera.eye=-75.5,1.19919,52.53 "
               "camera.aim=-85.02,0.62989,55.54"},
        // A spectrum's few shortest waves make most of its curvature. The roll has each ray start at the eye.
        {26.125,
         "model=spectrum waves=64 extent=open depth=20 fade=off height=1.561 choppy=0.03 speed=0.367 "
         "wind=0.535 camera.eye=18.9883,-0.178,12.8471 camera.aim=20.8277,-0.3299,22.6753 camera.roll=90"},
        // Water as steep as a wall.
        {52.1, "wavelength=1000 slope=0.5 height=2 choppy=0 extent=open "
               "camera.eye=-96.24000,209.25052,-67.39000 camera.aim=-97.56000,200.49762,-62.74000"},
        // Millimetre waves that never fade, seen at a grazing angle.
        {40.5, "wavelength=0.1 wind=-0.9252 fade=off extent=open camera.eye=-31.86,0.04847,-56.82 "
               "camera.aim=-37.46,-2.83753,-49.06"},
        {47, "wavelength=0.1 slope=0.5 height=1.063 camera.zoom=0.3892 fade=off extent=open "
             "camera.eye=-33.64,1.3338,-31.94 camera.aim=-26.29,-1.26,-38.22"},
    };
    check_all(*state, EXTREMES, G_N_ELEMENTS(EXTREMES));
}

static void nearly_flat_water_is_hit_at_the_right_range(void **state) {
    g_auto(Shot) shot = shot_new("gerstner", 960, 540, 24.7);
    shot_set(&shot, "height=0.001577 choppy=0 wind=0.2185 camera.zoom=5.258 "
                    "camera.eye=-56.06,0.01056,51.28 camera.aim=-52.68,0.01056,60.69");
    assert_int_equal(shot_check(&shot, *state, 100000, NULL), 0);
}

// The middle row falls so gently that its rays run short of steps, kilometres before they meet the water.
static void a_long_walk_does_not_end_in_the_air(void **state) {
    g_auto(Shot) shot = shot_new("ocean", 640, 361, 7);
    shot_set(&shot, "look=mesh wavelength=1 fade=off filter=off extent=open "
                    "camera.eye=0,1,0 camera.aim=0,0.9995,10");
    assert_int_equal(shot_check(&shot, *state, 15000, NULL), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_parameter_reaches_its_limits),
        cmocka_unit_test(hard_seas_keep_their_silhouettes),
        cmocka_unit_test(nearly_flat_water_is_hit_at_the_right_range),
        cmocka_unit_test(a_long_walk_does_not_end_in_the_air),
    };
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
