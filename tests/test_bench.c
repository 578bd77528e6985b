// The benchmark's loop on a made-up device, its result files, and `trochoid bench` itself. Nothing here
// depends on how fast the machine is.
#include "results.h"
#include "support/picture.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>

static const trc_device_info DEVICE = {
    .id = "cuda:0", .api = "cuda", .name = "../Fast (R) GPU/9", .vendor = "..", .driver = "caf\xe9 1.0"};

// A frame takes 100 µs plus 1 µs for each second of its time.
static bool steady_timer(trc_renderer *renderer G_GNUC_UNUSED, const trc_scene *scene G_GNUC_UNUSED,
                         const trc_frame *frame G_GNUC_UNUSED, const double *times, size_t count,
                         double *seconds, trc_error *error G_GNUC_UNUSED) {
    for (size_t i = 0; i < count; i++)
        seconds[i] = (100 + times[i]) * 1e-6;
    return true;
}

// Works through the warm-up, and stands still from the second batch on.
static bool stopping_timer(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                           const double *times, size_t count, double *seconds, trc_error *error) {
    memset(seconds, 0, count * sizeof *seconds);
    return (count > 1 && times[0] > 0) || steady_timer(renderer, scene, frame, times, count, seconds, error);
}

static void percentiles_are_by_nearest_rank(void **state G_GNUC_UNUSED) {
    double values[200];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = (double)(i * 77 % 200 + 1);
    Statistics statistics = statistics_of(values, G_N_ELEMENTS(values));
    assert_memory_equal(&statistics, &((Statistics){1, 100, 190, 198, 200}), sizeof statistics);
    statistics = statistics_of((double[]){7}, 1);
    assert_memory_equal(&statistics, &((Statistics){7, 7, 7, 7, 7}), sizeof statistics);
}

static void frames_are_timed_evenly_across_the_minute(void **state G_GNUC_UNUSED) {
    g_auto(Shot) shot = shot_new("ocean", 64, 36, 0);
    Measurement measured;
    assert_true(case_measure(&(BenchCase){&DEVICE, shot.scene, shot.frame}, (FrameTimer){steady_timer, NULL},
                             0.2, &measured, NULL));
    assert_true((double)measured.timing.iterations * measured.timing.seconds >= 0.2);
    assert_true(fabs(measured.timing.seconds * 1e6 - 130) < 0.2);
    assert_true(fabs(measured.frames.median * 1e6 - 130) < 0.2);
    assert_true(fabs(measured.frames.p95 * 1e6 - 157) < 0.2);
    assert_true(fabs(measured.frames.p99 * 1e6 - 159.4) < 0.2);
}

static void a_stopped_timer_is_an_error(void **state G_GNUC_UNUSED) {
    g_auto(Shot) shot = shot_new("ocean", 64, 36, 0);
    Measurement measured;
    trc_error error;
    assert_false(case_measure(&(BenchCase){&DEVICE, shot.scene, shot.frame},
                              (FrameTimer){stopping_timer, NULL}, 0.2, &measured, &error));
    assert_int_equal(error.status, TRC_ERROR_DEVICE);
}

static void odd_names_stay_in_their_folder_and_in_valid_json(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = results_folder(&DEVICE);
    assert_string_equal(folder, "results/unnamed/fast-r-gpu-9");

    g_auto(Shot) shot = shot_new("ocean", 64, 36, 0);
    json_t *results = results_new("custom");
    results_add(results, &(BenchCase){&DEVICE, shot.scene, shot.frame}, &(Measurement){0});
    const char *driver = NULL;
    assert_int_equal(json_unpack(results, "{s[{ss}]}", "benchmarks", "driver", &driver), 0);
    assert_string_equal(driver, "caf\uFFFD 1.0");
    json_decref(results);
}

// Runs `trochoid bench` in `folder` and returns its exit status.
static int run_bench(const char *folder, const char *options, char **printed) {
    const char *named = g_getenv("TROCHOID_PROGRAM");
    g_autofree char *program = g_canonicalize_filename(named ? named : "build/trochoid", NULL);
    g_autofree char *quoted = g_shell_quote(program);
    g_autofree char *line = g_strdup_printf("%s bench --quiet --min-time 0.001 %s", quoted, options);
    g_auto(GStrv) words = NULL;
    int status = 0;
    assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    assert_true(g_spawn_sync(folder, words, NULL, printed ? G_SPAWN_DEFAULT : G_SPAWN_STDOUT_TO_DEV_NULL,
                             NULL, NULL, printed, NULL, &status, NULL));
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void check_case(json_t *entry, int width, const char *device_id) {
    const char *id = NULL;
    const char *hash = NULL;
    int found_width = 0;
    double median = 0;
    double p99 = 0;
    assert_int_equal(json_unpack(entry, "{ss ss si sF sF}", "device_id", &id, "scene_hash", &hash, "width",
                                 &found_width, "median_time", &median, "p99_time", &p99),
                     0);
    assert_string_equal(id, device_id);
    assert_int_equal(strlen(hash), 64);
    assert_int_equal(found_width, width);
    assert_true(median > 0 && p99 >= median);
}

static void check_and_remove_file(const char *path, const char *device_id) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_null(strstr(text, "\"/"));
    assert_null(strstr(text, "host_name"));
    json_t *results = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    json_t *first = NULL;
    json_t *second = NULL;
    int version = 0;
    assert_int_equal(json_unpack(results, "{s{si} s[oo!]}", "context", "format_version", &version,
                                 "benchmarks", &first, &second),
                     0);
    assert_int_equal(version, RESULTS_FORMAT_VERSION);
    check_case(first, 64, device_id);
    check_case(second, 96, device_id);
    json_decref(results);
    assert_int_equal(g_remove(path), 0);
}

static void check_two_runs(const trc_device_info *device) {
    g_autofree char *root = g_dir_make_tmp("trochoid-bench-XXXXXX", NULL);
    g_autofree char *options = g_strdup_printf("--size 64x36,96x54 --waves 8 --device %s", device->id);
    g_autofree char *table = NULL;
    assert_int_equal(run_bench(root, options, &table), 0);
    assert_non_null(strstr(table, "96x54"));
    assert_int_equal(run_bench(root, options, NULL), 0);

    g_autofree char *relative = results_folder(device);
    g_autofree char *folder = g_build_filename(root, relative, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    assert_non_null(listing);
    int files = 0;
    for (const char *name; (name = g_dir_read_name(listing)); files++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        check_and_remove_file(path, device->id);
    }
    assert_int_equal(files, 2);
    for (; strlen(folder) >= strlen(root); *strrchr(folder, '/') = '\0')
        assert_int_equal(g_rmdir(folder), 0);
}

static void each_run_writes_a_new_file(void **state G_GNUC_UNUSED) {
    trc_device_list *list = trc_devices_find(NULL, NULL);
    assert_true(list->count > 0);
    for (size_t i = 0; i < list->count; i++)
        check_two_runs(&list->devices[i]);
    trc_devices_free(list);
}

static void bad_input_is_refused_and_writes_nothing(void **state G_GNUC_UNUSED) {
    static const char *const REFUSED[] = {
        "--size 64x36 -o earlier.json", "--size 64x36,0x1",        "--waves 8,0",        "--waves 8,",
        "--device nothing-like-it",     "--set camera.eye=0,-5,0", "-o missing/new.json"};
    g_autofree char *root = g_dir_make_tmp("trochoid-bench-XXXXXX", NULL);
    g_autofree char *earlier = g_build_filename(root, "earlier.json", NULL);
    assert_true(g_file_set_contents(earlier, "{}", -1, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(REFUSED); i++)
        assert_int_equal(run_bench(root, REFUSED[i], NULL), 2);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(earlier, &text, NULL, NULL));
    assert_string_equal(text, "{}");
    assert_int_equal(g_remove(earlier), 0);
    assert_int_equal(g_rmdir(root), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_by_nearest_rank),
        cmocka_unit_test(frames_are_timed_evenly_across_the_minute),
        cmocka_unit_test(a_stopped_timer_is_an_error),
        cmocka_unit_test(odd_names_stay_in_their_folder_and_in_valid_json),
        cmocka_unit_test(each_run_writes_a_new_file),
        cmocka_unit_test(bad_input_is_refused_and_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
