// One piece of hardware under compute and raster APIs, and what users are told when it lacks one.
#include "device/device.h"
#include "support/devices.h"
#include "support/program.h"

#include "trochoid.h"

#include <string.h>

#define SMALL " --size 32x18"

static int listings;

// A GPU that no compute API on any test machine reaches.
static void list_lone_gpu(GArray *devices, trc_error *why) {
    (void)why;
    ListedDevice device = {{.name = "Lone Radeon", .vendor = "radv", .pci = "ffff:ff:1f.7", .is_gpu = true},
                           0x1002};
    g_array_append_val(devices, device);
    listings++;
}

static const Listing WITH_LONE_GPU = {"vulkan", list_lone_gpu, REACHES_ANY_GPU},
                     WITH_NO_GPU = {"vulkan", list_lone_gpu, REACHES_NO_GPU};

static void a_gpu_with_no_runtime_is_not_passed_over(void **state) {
    (void)state;
    Device *best = device_open_among(&WITH_LONE_GPU, NULL, NULL);
    assert_true(device_info(best)->is_gpu);
    device_close(best);

    Device *lone = device_open_among(&WITH_LONE_GPU, "lone", NULL);
    assert_true(trc_device_can_run(device_info(lone), TRC_METHOD_RASTER));
    assert_false(trc_device_can_run(device_info(lone), TRC_METHOD_MARCH));
    trc_error error;
    Buffer *buffer = NULL;
    assert_false(buffer_reserve(lone, &buffer, 4, &error));
    assert_true(g_pattern_match_simple("*Lone Radeon*install ROCm*--device cpu*", error.message));
    assert_null(device_kernel(
        lone, &(KernelSpec){.file = "entry/probe.cl", .entry = "probe", .group_size = 1}, &error));
    assert_int_equal(error.status, TRC_ERROR_NO_DEVICE);
    device_close(lone);
}

static void computing_does_not_start_the_raster_api(void **state) {
    (void)state;
    listings = 0;
    device_close(device_open_among(&WITH_NO_GPU, NULL, NULL));
    device_close(device_open_among(&WITH_LONE_GPU, "opencl:0", NULL));
    assert_int_equal(listings, 0);
}

static void other_hardware_never_rasterizes_instead(void **state) {
    (void)state;
    Device *device = device_open_among(NULL, NULL, NULL);
    trc_device_info info;
    trc_error error;
    assert_false(device_find_rasterizer(device, &WITH_LONE_GPU, &info, &error));
    assert_true(
        g_pattern_match_simple("*cannot run --method raster*install*--device vulkan:0*", error.message));
    device_close(device);
}

#ifdef TROCHOID_VULKAN
static void either_id_names_the_hardware_for_both_methods(void **state) {
    Program *program = *state;
    trc_device_list *all = trc_devices_find("all", NULL);
    g_autofree char *best = g_strdup_printf("(%s)", all->devices[0].id);
    assert_true(trc_device_can_run(&all->devices[0], TRC_METHOD_RASTER));
    trc_devices_free(all);
    assert_non_null(strstr(program_succeeds(program, "render ocean --device vulkan:0" SMALL), best));
    assert_non_null(strstr(program_succeeds(program, "render ocean --method raster" SMALL), "(vulkan:0)"));
    assert_string_equal(program->err, "");

    g_autofree char *path = program_path(program, "ocean.png");
    trc_image_record record;
    assert_true(trc_image_read_record(path, &record, NULL));
    assert_string_equal(record.api, "vulkan");
    assert_int_equal(record.frame.method, TRC_METHOD_RASTER);
    trc_scene_free(record.scene);
    assert_true(
        g_pattern_match_simple("*methods*march*raster*vulkan:0*", program_succeeds(program, "devices")));
}

static void a_missing_vulkan_driver_stops_only_raster(void **state) {
    Program *program = *state;
    g_autofree char *missing = program_path(program, "missing.json");
    g_subprocess_launcher_setenv(program->launcher, "VK_DRIVER_FILES", missing, true);
    program_fails(program, "render ocean --method raster" SMALL, 1, "mesa-vulkan-drivers");
    program_refuses(program, "render ocean --device vulkan:0" SMALL, "mesa-vulkan-drivers");
    assert_int_equal(program_file_count(program), 0);
    program_succeeds(program, "render ocean" SMALL);
    assert_null(strstr(program_succeeds(program, "devices --json"), "\"raster\""));
}

static void vulkan_alone_can_rasterize(void **state) {
    Program *program = *state;
    g_subprocess_launcher_setenv(program->launcher, "OCL_ICD_VENDORS", program->folder, true);
    g_subprocess_launcher_setenv(program->launcher, "CUDA_VISIBLE_DEVICES", "-1", true);
    program_fails(program, "render ocean" SMALL, 1, "`render --method raster` still works");
    program_fails(program, "film ocean --method raster --seconds 0.1 -o a.y4m" SMALL, 1,
                  "no compute runtime");
    program_succeeds(program, "render ocean --method raster --waves 12" SMALL);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_with_no_runtime_is_not_passed_over),
        cmocka_unit_test(computing_does_not_start_the_raster_api),
        cmocka_unit_test(other_hardware_never_rasterizes_instead),
#ifdef TROCHOID_VULKAN
        PROGRAM_TEST(either_id_names_the_hardware_for_both_methods),
        PROGRAM_TEST(a_missing_vulkan_driver_stops_only_raster),
        PROGRAM_TEST(vulkan_alone_can_rasterize),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
