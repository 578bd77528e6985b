// Other makers' OpenCL drivers. The functions here stand in front of the CPU's driver, and answer as they do.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT

#include "device/device.h"
#include "device/opencl/list.h"
#include "support/devices.h"
#include "support/near.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

enum { TOPOLOGY_AMD = 0x4037, BOARD_NAME_AMD = 0x4038, GROUP = 64 };

// What is NULL or 0 is left to the real driver.
typedef struct Driver {
    const char *platform, *name, *vendor, *language, *extensions, *board;
    const char *prelude; // of every kernel
    bool is_gpu;
    size_t kernel_group;
} Driver;

static Driver driver;

static cl_int answer(const void *bytes, size_t count, size_t room, void *value, size_t *size) {
    if (value && room < count)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, bytes, count);
    if (size)
        *size = count;
    return CL_SUCCESS;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info what, size_t room, void *value, size_t *size) {
    if (what == CL_PLATFORM_NAME && driver.platform)
        return answer(driver.platform, strlen(driver.platform) + 1, room, value, size);
    return REAL(clGetPlatformInfo)(id, what, room, value, size);
}

cl_int clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *ids,
                      cl_uint *count) {
    static cl_platform_id posing; // the first that has the CPU; the others are hidden
    if ((type == CL_DEVICE_TYPE_GPU) != driver.is_gpu || (posing && id != posing) ||
        REAL(clGetDeviceIDs)(id, CL_DEVICE_TYPE_CPU, room, ids, count) != CL_SUCCESS)
        return CL_DEVICE_NOT_FOUND;
    posing = id;
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info what, size_t room, void *value, size_t *size) {
    const struct {
        cl_device_info what;
        const char *text;
    } texts[] = {{CL_DEVICE_NAME, driver.name},
                 {CL_DEVICE_VENDOR, driver.vendor},
                 {CL_DEVICE_OPENCL_C_VERSION, driver.language},
                 {CL_DEVICE_EXTENSIONS, driver.extensions},
                 {BOARD_NAME_AMD, driver.board}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i].what == what && texts[i].text)
            return answer(texts[i].text, strlen(texts[i].text) + 1, room, value, size);
    if (what == CL_DEVICE_TYPE && driver.is_gpu)
        return answer(&(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type), room, value, size);
    static const unsigned char ON_BUS_C3[24] = {1, [21] = 0xc3, 0x1e, 5};
    if (what == TOPOLOGY_AMD && driver.board)
        return answer(ON_BUS_C3, sizeof ON_BUS_C3, room, value, size);
    return REAL(clGetDeviceInfo)(id, what, room, value, size);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info what,
                                size_t room, void *value, size_t *size) {
    if (what == CL_KERNEL_WORK_GROUP_SIZE && driver.kernel_group)
        return answer(&driver.kernel_group, sizeof driver.kernel_group, room, value, size);
    return REAL(clGetKernelWorkGroupInfo)(kernel, id, what, room, value, size);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count G_GNUC_UNUSED, const char **texts,
                                     const size_t *lengths G_GNUC_UNUSED, cl_int *result) {
    const char *both[] = {driver.prelude ? driver.prelude : "\n", texts[0]};
    return REAL(clCreateProgramWithSource)(context, 2, both, NULL, result);
}

static char build_options[256];

// The CPU's driver would refuse NVIDIA's own options.
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                      void(CL_CALLBACK *notify)(cl_program, void *), void *user) {
    g_strlcpy(build_options, options, sizeof build_options);
    return REAL(clBuildProgram)(program, count, ids, strstr(options, "-cl-nv") ? "" : options, notify, user);
}

// Every command takes three milliseconds.
cl_int clGetEventProfilingInfo(cl_event event G_GNUC_UNUSED, cl_profiling_info what, size_t room, void *value,
                               size_t *size) {
    cl_ulong nanoseconds = what == CL_PROFILING_COMMAND_END ? 8000000 : 5000000;
    return answer(&nanoseconds, sizeof nanoseconds, room, value, size);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static const KernelSpec ESTIMATES = {
    .file = "estimates.cl",
    .entry = "estimates",
    .group_size = GROUP,
    .source =
        "KERNEL estimates(GLOBAL float *out, float x) { out[ITEM] = ITEM ? fast_rsqrt(x) : fast_rcp(x); }"};

// Gives 1/4 and then 1/2, as the dialect works them out.
static bool estimate(float results[GROUP], trc_error *error) {
    Device *device = device_open_among(NULL, "opencl:0", error);
    assert_non_null(device);
    Kernel *kernel = device_kernel(device, &ESTIMATES, error);
    Buffer *out = NULL;
    float four = 4;
    bool ran = kernel && buffer_reserve(device, &out, GROUP * sizeof(float), error) &&
               device_launch(device,
                             &(Launch){kernel,
                                       {1, 1},
                                       (KernelArgument[]){BUFFER_ARGUMENT(out), VALUE_ARGUMENT(four)},
                                       .argument_count = 2},
                             error) &&
               buffer_read(out, 0, results, GROUP * sizeof(float), error);
    buffer_free(out);
    device_close(device);
    return ran;
}

static DeviceLimits limits_under(Driver posed) {
    driver = posed;
    Device *device = device_open_among(NULL, "opencl:0", NULL);
    assert_non_null(device);
    DeviceLimits limits = *device_limits(device);
    device_close(device);
    return limits;
}

static void list_two_radeons(GArray *devices, trc_error *why G_GNUC_UNUSED) {
    const ListedDevice cards[] = {
        {.info =
             {.name = "Radeon RX 6800 (RADV NAVI21)", .uuid = "1", .pci = "0001:43:1e.5", .is_gpu = true}},
        {.info = {
             .name = "Radeon RX 6800 (RADV NAVI21)", .uuid = "2", .pci = "0001:c3:1e.5", .is_gpu = true}}};
    g_array_append_vals(devices, cards, G_N_ELEMENTS(cards));
}

static void a_card_under_rocm_is_the_one_that_vulkan_lists(void **state G_GNUC_UNUSED) {
    static const Listing VULKAN = {"vulkan", list_two_radeons, REACHES_ANY_GPU};
    driver = (Driver){.platform = "AMD Accelerated Parallel Processing",
                      .name = "gfx1030",
                      .vendor = "Advanced Micro Devices, Inc.",
                      .extensions = "cl_khr_fp64 cl_amd_device_attribute_query",
                      .board = "Radeon RX 6800",
                      .is_gpu = true};
    trc_device_list *cards = devices_find(&VULKAN, "radeon", NULL);
    assert_int_equal(cards->count, 2);
    assert_string_equal(cards->devices[0].name, "Radeon RX 6800 (gfx1030)");
    assert_string_equal(cards->devices[0].vendor, "AMD");
    trc_devices_free(cards);
    Device *device = device_open_among(&VULKAN, "gfx1030", NULL);
    trc_device_info rasterizer;
    assert_true(device_find_rasterizer(device, &VULKAN, &rasterizer, NULL));
    assert_string_equal(rasterizer.id, "vulkan:1");
    device_close(device);
}

static void clover_is_never_chosen(void **state G_GNUC_UNUSED) {
    driver = (Driver){.platform = "Clover", .language = "OpenCL C 1.1 ", .is_gpu = true};
    trc_error error;
    assert_null(device_open_among(NULL, "opencl", &error));
    assert_non_null(strstr(error.message, "1.2 or later"));
}

static void only_a_driver_known_to_understate_its_groups_runs_larger_ones(void **state G_GNUC_UNUSED) {
    float results[GROUP] = {0};
    trc_error error;
    driver = (Driver){.platform = "rusticl", .kernel_group = GROUP / 2};
    assert_true(estimate(results, &error));
    assert_near(results[GROUP - 1], 0.5, 1e-6);
    driver.platform = "another";
    assert_false(estimate(results, &error));
    assert_non_null(strstr(error.message, "needs groups of 64"));
}

static void rusticl_s_cpu_gets_short_work_items(void **state G_GNUC_UNUSED) {
    assert_int_equal(limits_under((Driver){.platform = "rusticl"}).lanes, 1);
    assert_int_equal(limits_under((Driver){.platform = "another"}).lanes, 16);
}

static void only_nvidia_s_own_compiler_is_given_ptx(void **state G_GNUC_UNUSED) {
    DeviceLimits own = limits_under((Driver){.platform = "NVIDIA CUDA", .vendor = "NVIDIA", .is_gpu = true});
    DeviceLimits zink = limits_under((Driver){.platform = "rusticl", .vendor = "NVIDIA", .is_gpu = true});
    assert_true(own.has_ptx);
    assert_false(zink.has_ptx);
}

static void nvidia_s_registers_are_capped_only_for_resident_groups(void **state G_GNUC_UNUSED) {
    driver = (Driver){.platform = "NVIDIA CUDA", .vendor = "NVIDIA", .is_gpu = true};
    Device *device = device_open_among(NULL, "opencl:0", NULL);
    signal(SIGFPE, SIG_DFL); // PoCL hides a division by zero
    KernelSpec spec = ESTIMATES;
    spec.defines[0] = (KernelDefine){"RESIDENT_GROUPS", 16};
    device_kernel(device, &spec, NULL);
    assert_non_null(strstr(build_options, "-cl-nv-maxrregcount=64"));
    spec.defines[0].value = 0;
    device_kernel(device, &spec, NULL);
    assert_null(strstr(build_options, "maxrregcount"));
    device_close(device);
}

// Intel's CPU runtime compiles for SPIR, not for the host, and has more built-in functions.
static void a_cpu_s_coarse_estimates_are_not_used(void **state G_GNUC_UNUSED) {
    driver = (Driver){.platform = "Intel(R) OpenCL",
                      .prelude =
                          "#undef __x86_64__\n#undef __aarch64__\n#undef native_recip\n#undef native_rsqrt\n"
                          "uint __attribute__((overloadable)) bit_reverse(uint);\n"
                          "#define native_recip(x) (1.00005f / (x))\n"
                          "#define native_rsqrt(x) (1.00005f * rsqrt(x))\n"};
    float results[GROUP] = {0};
    assert_true(estimate(results, NULL));
    assert_near(results[0], 0.25, 1e-6);
    assert_near(results[1], 0.5, 1e-6);
}

static void a_timer_reads_nanoseconds(void **state G_GNUC_UNUSED) {
    driver = (Driver){0};
    Device *device = device_open_among(NULL, "opencl:0", NULL);
    Timer *timer = timer_new(device, NULL);
    Buffer *buffer = NULL;
    double seconds = 0;
    assert_true(buffer_reserve(device, &buffer, 1, NULL) && timer_start(timer, NULL) &&
                buffer_write(buffer, 0, "", 1, NULL) && timer_stop(timer, NULL) &&
                timer_seconds(timer, &seconds, NULL));
    assert_near(seconds, 0.003, 1e-12);
    timer_free(timer);
    buffer_free(buffer);
    device_close(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_under_rocm_is_the_one_that_vulkan_lists),
        cmocka_unit_test(clover_is_never_chosen),
        cmocka_unit_test(only_a_driver_known_to_understate_its_groups_runs_larger_ones),
        cmocka_unit_test(rusticl_s_cpu_gets_short_work_items),
        cmocka_unit_test(only_nvidia_s_own_compiler_is_given_ptx),
        cmocka_unit_test(nvidia_s_registers_are_capped_only_for_resident_groups),
        cmocka_unit_test(a_cpu_s_coarse_estimates_are_not_used),
        cmocka_unit_test(a_timer_reads_nanoseconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
