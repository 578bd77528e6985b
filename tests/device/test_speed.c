// Launches are sized by a GPU's measured speed, whatever it calls a compute unit.
#include "device/backend.h"
#include "device/speed.h"
#include "support/devices.h"

static void real_gpus_get_units_by_their_speed(void **state G_GNUC_UNUSED) {
    assert_true(units_for_speed(132, 55e12) == 132); // H100
    assert_true(units_for_speed(132, 30e12) == 132); // the same, before its clocks have risen
    assert_true(units_for_speed(10, 4.4e12) == 10);  // GTX 1060
    assert_true(units_for_speed(96, 2e12) == 6);     // Iris Xe
    assert_true(units_for_speed(24, 0.4e12) == 1.5); // UHD 620
    assert_true(units_for_speed(96, 0) > 0);
}

static bool refuse(void *context G_GNUC_UNUSED, const Launch *launch G_GNUC_UNUSED,
                   trc_error *error G_GNUC_UNUSED) {
    fail_msg("the measuring was watched");
    return false;
}

// No processor does 0.2 TFLOPS for each of so many units.
static void a_slow_gpu_that_claims_many_units_gets_few(void **state G_GNUC_UNUSED) {
    enum { CLAIMED = 256 };
    Device *device = device_open_among(NULL, "cpu", NULL);
    if (!device) {
        skip();
        return;
    }
    const int cores = device->info.compute_units;
    assert_true(device_units(device) == cores);
    device->units = 0;
    device->info.is_gpu = true;
    device->info.compute_units = CLAIMED * cores;
    device->limits.group_size = 1;
    device_watch(device, (LaunchWatcher){.launch = refuse});
    assert_true(device_units(device) > 0 && device_units(device) <= 2 * cores);
    assert_non_null(device->watcher.launch);
    device_close(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(real_gpus_get_units_by_their_speed),
                                       cmocka_unit_test(a_slow_gpu_that_claims_many_units_gets_few)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
