// Follows the path tracer's rays as C on the host, and checks in double that each stays on its side.
#include "support/picture.h"

#include "render/frame_check.h"
#include "render/path/sky.h"
#include "render/path/water.h"
#include "render/view.h"

#include "kernels/path/path.h"

enum { RAYS = 60000, CHECKS_A_RAY = 4 };
static const double SLACK = 0.002;          // m
static const float LONGEST_CHECKED = 40.0f; // m

typedef struct World {
    SeaState state;
    Sea sea;
    SkyTables tables;
    Water water;
    float roughnesses[ROUGHNESS_ENTRIES];
    size_t rays, wrong;
} World;

// By plain iteration, which converges wherever the surface does not fold.
static double height_over_water(const SeaState *state, V3 point, float detail) {
    double x = point.x, z = point.z, height = 0;
    for (int step = 0; step < 400; step++) {
        double next_x = point.x, next_z = point.z;
        height = 0;
        for (const Wave *wave = state->waves; wave < state->waves + state->count; wave++) {
            double fade = ease(wave_presence(*wave, detail < 0.0f ? (float)hypot(x, z) : detail));
            double angle = wave->k.x * x + wave->k.z * z + wave->phase;
            height += fade * wave->amplitude * sin(angle);
            next_x -= fade * wave->pinch.x * cos(angle);
            next_z -= fade * wave->pinch.z * cos(angle);
        }
        if (hypot(next_x - x, next_z - z) < 1e-5)
            break;
        x = next_x;
        z = next_z;
    }
    return point.y - height;
}

static void check_ray(World *world, Path path, Landing landing, GRand *random) {
    double side = flies_shadow(path) ? 1 : path.side;
    float length = MIN(landing.distance, LONGEST_CHECKED);
    bool wrong = false;
    for (int i = 0; i < CHECKS_A_RAY; i++) {
        // They crowd toward the start, where a ray that left wrongly shows.
        float share = powf(((float)i + (float)g_rand_double(random)) / CHECKS_A_RAY, 2.0f);
        V3 point = along(path.position, flying_branch(path).direction, share * length);
        wrong |= !(side * height_over_water(&world->state, point, path.detail) > -SLACK);
    }
    if (landing.on_surface)
        wrong |= !(fabs(height_over_water(&world->state, landing.position, landing.detail)) < SLACK);
    world->rays++;
    world->wrong += wrong;
}

static Landing fly_whole(const World *world, Path path) {
    FlightLanes flights;
    SurfaceLanes surfaces;
    put_flight(&flights, 0, flight_of(world->sea, world->water, path));
    put_surface(&surfaces, 0, calm_surface());
    fly(world->sea, NULL, &flights, &surfaces, WALK_MAX_STEPS + 1);
    return landing_of(world->sea, get_flight(&flights, 0), flying_branch(path).direction,
                      get_surface(&surfaces, 0));
}

static void follow(World *world, Path path, GRand *random) {
    while (path.stage != PATH_ENDED) {
        Landing landing = fly_whole(world, path);
        check_ray(world, path, landing, random);
        int stage = stage_after(path, landing);
        if (stage == PATH_AT_SURFACE)
            path = scatter_at_surface(world->tables.sky, world->tables.cells,
                                      arrive(world->water, path, landing),
                                      boundary_at(world->roughnesses, path, landing), 0.0f);
        else if (stage == PATH_IN_WATER)
            path = scatter_in_water(world->water, path, landing);
        else
            path = end_branch(path);
    }
}

static void expect_right_sides(const char *words) {
    g_auto(Shot) shot = shot_new("ocean", 1920, 1080, 12.5);
    shot_set(&shot, "height=2 choppy=1 path.sky=daylight %s", words);
    shot.frame.method = TRC_METHOD_PATH;
    const Settings *settings = scene_settings(shot.scene);
    World world = {0};
    Light light = view_light(settings, 0);
    assert_true(frame_check(shot.scene, &shot.frame, &world.state, NULL));
    assert_true(sky_tables_build(&world.tables, settings, &light, NULL));
    world.sea = path_sea(&world.state);
    path_roughnesses(settings, &world.state, world.roughnesses);
    world.water = path_water(settings, world.tables.sky, world.roughnesses[ROUGHNESS_ENTRIES - 1]);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (U32 i = 0; world.rays < RAYS; i++)
        follow(&world,
               path_from_eye(world.sea, view_camera(settings), v2(0.0f, 0.0f), (float)(2 / settings->zoom),
                             world.state.clearance > 0 ? 1.0f : -1.0f, sampler_of(0, 0, i)),
               random);
    print_message("%zu of %zu rays strayed with %s\n", world.wrong, world.rays, words);
    sky_tables_clear(&world.tables);
    sea_state_clear(&world.state);
    assert_true(world.wrong * 10000 < world.rays);
}

static void rays_keep_their_side_in_a_storm(void **state G_GNUC_UNUSED) {
    expect_right_sides("water.scattering=1");
}

static void grazing_rays_keep_their_side(void **state G_GNUC_UNUSED) {
    expect_right_sides("camera.eye=0,1.5,0 camera.aim=0,1,20 camera.zoom=15 path.roughness=0.3");
}

static void rays_from_below_keep_their_side(void **state G_GNUC_UNUSED) {
    expect_right_sides("camera.eye=0,-1.2,0 camera.aim=0,0,5 path.roughness=0");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(rays_keep_their_side_in_a_storm),
                                       cmocka_unit_test(grazing_rays_keep_their_side),
                                       cmocka_unit_test(rays_from_below_keep_their_side)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
