// The search against a known cost model, and the tuned copy of a shader.
#include "bench/tune/search.h"
#include "support/program.h"

#include <math.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

// Coarse grids are slow too, as on a compute rasterizer, and so is a single wave, as on an H100.
static double cost(int waves, int grid) {
    return (2e-5 + 1e-10 * grid * grid * (4 + waves) + 2e-3 / grid) * (waves == 1 ? 2 : 1);
}

static double error_of(int grid) {
    return 2.5 / grid;
}

static bool model_p99(void *slower_again, TunePoint point, bool carefully, double *seconds,
                      trc_error *error G_GNUC_UNUSED) {
    *seconds = cost(point.waves, point.grid) * (carefully ? *(double *)slower_again : 1);
    return true;
}

static bool model_flip(void *context G_GNUC_UNUSED, TunePoint point, double *flip,
                       trc_error *error G_GNUC_UNUSED) {
    *flip = error_of(point.grid);
    return true;
}

static TunePoint sweep(const TuneGoal *goal) {
    g_autoptr(GArray) counts = tune_wave_steps(goal->waves, goal->most_waves);
    g_autoptr(GArray) grids = tune_grid_steps(goal->grid);
    TunePoint best = {0};
    for (guint i = 0; i < counts->len * grids->len; i++) {
        const int waves = g_array_index(counts, int, i / grids->len);
        const int grid = g_array_index(grids, int, i % grids->len);
        if (cost(waves, grid) <= goal->budget && error_of(grid) <= goal->error &&
            (waves > best.waves || cost(waves, grid) < cost(best.waves, best.grid)))
            best = (TunePoint){TRC_METHOD_GRID, waves, grid};
    }
    return best;
}

static void the_search_picks_what_a_sweep_picks(void **state G_GNUC_UNUSED) {
    for (int i = 0; i < 60; i++) { // the first budgets fit nothing
        const TuneGoal goal = {.budget = 2e-5 * pow(1.17, i),
                               .error = i % 2 ? 0.007 : 0.002,
                               .waves = 8,
                               .grid = 384,
                               .most_waves = TRC_MAX_WAVES};
        g_auto(Tuning) tuning = tuning_new();
        assert_true(tune_method(&tuning, &goal, &(TuneMeter){model_p99, model_flip, &(double){1}, NULL},
                                TRC_METHOD_GRID, true, NULL));
        const TunePoint best = sweep(&goal);
        assert_int_equal(tuning.winners->len, best.waves > 0);
        assert_in_range(tuning.timed, 1, 100);
        if (best.waves)
            assert_memory_equal(&g_array_index(tuning.winners, TuneFigures, 0).point, &best, sizeof best);
    }
}

static void a_winner_must_fit_again(void **state G_GNUC_UNUSED) {
    const TuneGoal goal = {
        .budget = 2e-3, .error = 0.007, .waves = 8, .grid = 384, .most_waves = TRC_MAX_WAVES};
    g_auto(Tuning) tuning = tuning_new();
    assert_true(tune_method(&tuning, &goal, &(TuneMeter){model_p99, model_flip, &(double){2}, NULL},
                            TRC_METHOD_GRID, true, NULL));
    const TunePoint point = g_array_index(tuning.winners, TuneFigures, 0).point;
    assert_true(2 * cost(point.waves, point.grid) <= goal.budget);
}

#define SHADER(grid, waves)                                                                                  \
    "\xEF\xBB\xBF// @grid " grid "\r\n// int WAVES = 3;\r\nconstant int WAVES = " waves ";\r\n"              \
    "float3 sea(float2 xz) { { return 0; } }\r\n// end"

#define SAVED_CASE(waves, us)                                                                                \
    "{\"name\": \"" waves "\", \"workload\": \"frame\", \"method\": \"raster\", \"scene\": \"ocean\", "      \
    "\"width\": 64, \"height\": 36, \"samples\": 1, \"waves\": " waves ", \"grid\": 96, \"flip\": 0.005, "   \
    "\"median_time\": " us ", \"p99_time\": " us "}"

static void saved_times_tune_a_shader(void **state) {
    Program *program = *state;
    program_write(program, "a.json",
                  "{\"context\": {\"format_version\": 1}, \"benchmarks\": [" //
                  SAVED_CASE("6", "1000") ", " SAVED_CASE("12", "3000") "]}");
    program_write(program, "a.metal", SHADER("384", "8"));
    program_write(program, "wanted.metal", SHADER("96", "6"));
    program_succeeds(program, "tune --from a.json --budget 2ms --shader a.metal -o b.metal");
    assert_true(program_files_equal(program, "b.metal", "wanted.metal"));
    assert_non_null(
        strstr(program_succeeds(program, "tune -q --from a.json --budget 4ms --shader a.metal -o -"),
               "SEA_WAVES[WAVES] = {\r\n"));
    assert_int_equal(program_run(program, "tune --from a.json --budget 0.5ms"), 1);
    assert_non_null(strstr(program->err, "nothing fits; the nearest is raster, 6 waves"));
    program_refuses(program, "tune --from a.json --method march --grid 96", "--grid changes only");
    program_refuses(program, "tune --budget 2", "--budget");
    program_refuses(program, "tune --shader a.metal -o a.metal", "replace");
}

// These two draw with 8 waves only, since each other count compiles kernels of its own.
static void imported_times_get_their_error_here(void **state) {
    Program *program = *state;
    program_write(program, "a.csv",
                  "device,width,height,waves,grid,ms\nM2,64,36,8,32,1\nM2,64,36,8,768,1.5\n");
    program_succeeds(program, "bench --import a.csv -o a.json");
    assert_non_null(strstr(program_succeeds(program, "tune --from a.json --budget 2ms"),
                           "Recommended: raster, 8 waves, grid 768"));
    assert_non_null(strstr(program_succeeds(program, "tune --from a.json --budget 2ms --error 0.5"),
                           "Recommended: raster, 8 waves, grid 32"));
}

static void a_live_search_stops_at_the_last_listed_wave(void **state) {
    Program *program = *state;
    g_autoptr(GString) scene = g_string_new("wave_list:\n");
    for (int i = 0; i < 8; i++)
        g_string_append_printf(scene, "  - {length: %d, amplitude: 0.05, heading: %d}\n", 4 + i, 10 * i);
    program_write(program, "a.yaml", scene->str);
    assert_non_null(strstr(program_succeeds(program, "tune a.yaml --size 64x36 --method march --budget 100s"),
                           "Recommended: march, 8 waves"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_picks_what_a_sweep_picks), cmocka_unit_test(a_winner_must_fit_again),
        PROGRAM_TEST(saved_times_tune_a_shader), PROGRAM_TEST(imported_times_get_their_error_here),
        PROGRAM_TEST(a_live_search_stops_at_the_last_listed_wave)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
