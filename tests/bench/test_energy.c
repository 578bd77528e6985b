// Watts and joules, from sensors that are files here. Nothing depends on how fast the machine is.
#include "bench/run/workload.h"
#include "device/wattmeter.h"
#include "support/near.h"
#include "support/program.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

static void a_counter_is_read_between_its_steps(void **state G_GNUC_UNUSED) {
    // 300 W, told five times a second and polled ten times, with one reading lost.
    const PowerReading readings[] = {{0.1, 1000, NAN}, {0.2, 1060, NAN}, {0.3, 1060, NAN}, {0.4, NAN, NAN},
                                     {0.5, 1120, NAN}, {0.6, 1180, NAN}, {0.7, 1180, NAN}};
    assert_near(readings_watts(readings, G_N_ELEMENTS(readings)), 300, 1e-9);
    assert_true(isnan(readings_watts(readings, 3)));
}

static void power_is_averaged_and_none_is_unknown(void **state G_GNUC_UNUSED) {
    assert_near(readings_watts((PowerReading[]){{0, NAN, 40}, {1, NAN, NAN}, {2, NAN, 60}}, 3), 50, 1e-9);
    assert_true(isnan(readings_watts(&(PowerReading){0, NAN, 0}, 1)));
}

static trc_wattmeter *open_card(Program *program, const char *pci) {
    program_shell(program, "mkdir -p 0000:03:00.0/hwmon/hwmon4 0000:04:00.0/hwmon/hwmon5");
    program_write(program, "0000:03:00.0/hwmon/hwmon4/power1_average", ""); // as where a chip lacks it
    program_write(program, "0000:03:00.0/hwmon/hwmon4/power1_input", "42500000\n");
    program_write(program, "0000:04:00.0/hwmon/hwmon5/energy2_input", "99000000\n");
    g_autofree char *folder = program_path(program, ".");
    trc_device_info card = {0};
    g_strlcpy(card.pci, pci, sizeof card.pci);
    return trc_wattmeter_open(&card, NULL, folder);
}

static void each_card_has_its_own_sensor(void **state) {
    assert_null(open_card(*state, ""));
    assert_null(open_card(*state, "0000:05:00.0"));
    trc_wattmeter *counter = open_card(*state, "0000:04:00.0");
    trc_wattmeter_start(counter);
    assert_true(isnan(trc_wattmeter_stop(counter))); // it stands still, which is not 99 W
    trc_wattmeter_close(counter);
}

static void a_score_s_case_gets_its_energy(void **state) {
    g_autoptr(Bench) bench = bench_open(NULL, NULL);
    trc_wattmeter_close(bench->wattmeter);
    bench->wattmeter = open_card(*state, "03:00.0");
    g_autoptr(trc_scene) scene = trc_scene_open("ocean", NULL);
    const BenchCase frames = {.scene = scene, .frame = {128, 72, 0, TRC_METHOD_MARCH, 1}};
    const Effort brief = {.min_seconds = 0.002, .max_seconds = 0.01, .min_frames = 5, .noise = 0.01};
    CaseRecord record = case_describe(trc_renderer_device(bench->renderer), &frames);
    assert_true(case_time(bench, &frames, brief, &record, NULL));
    assert_true(isnan(record.watts) && isnan(record.joules));
    SET_TEXT(record.score_set, "any");
    assert_true(case_time(bench, &frames, brief, &record, NULL));
    assert_near(record.watts, 42.5, 1e-9);
    // A frame takes no less than its fastest time, and far less than the whole run.
    assert_true(record.joules > 0.1 * 42.5 * record.seconds.fastest && record.joules < 42.5 / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_counter_is_read_between_its_steps),
                                       cmocka_unit_test(power_is_averaged_and_none_is_unknown),
                                       PROGRAM_TEST(each_card_has_its_own_sensor),
                                       PROGRAM_TEST(a_score_s_case_gets_its_energy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
