// The benchmark's loop on a made-up device, its result files, and `trochoid bench` itself. Nothing here
// depends on how fast the machine is.
#include "results.h"
#include "support/picture.h"
#include "support/program.h"

#include <glib/gstdio.h>
#include <string.h>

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

static void check_two_runs(Program *program, const trc_device_info *device) {
    g_autofree char *line =
        g_strdup_printf("bench --min-time 0.001 --size 64x36,96x54 --waves 8 --device %s", device->id);
    assert_non_null(strstr(program_succeeds(program, line), "96x54"));
    program_succeeds(program, line);

    g_autofree char *relative = results_folder(device);
    g_autofree char *folder = program_path(program, relative);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    assert_non_null(listing);
    int files = 0;
    for (const char *name; (name = g_dir_read_name(listing)); files++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        check_and_remove_file(path, device->id);
    }
    assert_int_equal(files, 2);
    for (; strlen(folder) > strlen(program->folder); *strrchr(folder, '/') = '\0')
        assert_int_equal(g_rmdir(folder), 0);
}

static void each_run_writes_a_new_file(void **state) {
    trc_device_list *list = trc_devices_find(NULL, NULL);
    assert_true(list->count > 0);
    for (size_t i = 0; i < list->count; i++)
        check_two_runs(*state, &list->devices[i]);
    trc_devices_free(list);
}

static void a_named_file_is_never_replaced(void **state) {
    const char *line = "bench --min-time 0.001 --size 64x36 --json -o run.json";
    program_write(*state, "printed.json", program_succeeds(*state, line));
    program_refuses(*state, line, "run.json exists");
    assert_true(program_files_equal(*state, "printed.json", "run.json"));
    assert_int_equal(program_file_count(*state), 2);
}

static void bad_input_is_refused_and_writes_nothing(void **state) {
    program_refuses(*state, "bench --size 64x36,0x1", "0x1");
    program_refuses(*state, "bench --waves 8,0", "waves");
    program_refuses(*state, "bench --waves 8,", "empty item");
    program_refuses(*state, "bench --device nothing-like-it", "nothing-like-it");
    program_refuses(*state, "bench --set camera.eye=0,-5,0", "under the waves");
    program_refuses(*state, "bench -o missing/new.json", "missing/new.json");
    assert_int_equal(program_file_count(*state), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_by_nearest_rank),
        cmocka_unit_test(frames_are_timed_evenly_across_the_minute),
        cmocka_unit_test(a_stopped_timer_is_an_error),
        cmocka_unit_test(odd_names_stay_in_their_folder_and_in_valid_json),
        PROGRAM_TEST(each_run_writes_a_new_file),
        PROGRAM_TEST(a_named_file_is_never_replaced),
        PROGRAM_TEST(bad_input_is_refused_and_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
