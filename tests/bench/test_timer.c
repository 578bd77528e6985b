// Timing on a GPU whose timer is wrong. This program stands in front of OpenCL and the system's clock: the
// device says that it is a GPU and runs nothing, and time passes only as the model below says.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT

#include "bench/run/workload.h"
#include "device/opencl/list.h"
#include "support/near.h"
#include "support/picture.h"

#include <dlfcn.h>
#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static const double APPLE_TICK = 125.0 / 3;                                     // ns
static const double CALL = 15e-6, KERNEL = 400e-6, SPIN_ROUND = 32 * 4 / 1.4e9; // s
static const Effort BRIEF = {.min_seconds = 0.05, .max_seconds = 0.1, .min_frames = 50, .noise = 0.01};

static struct {
    double now, busy_until;  // s, of the host and of the device's queue
    double rate;             // what the timer reads for a second
    int rounds;              // the last kernel's first argument
    int launches, slow_each; // unless 0, one in so many kernels takes twice as long
    GHashTable *spans;       // an event to its start and end
} gpu;

gint64 g_get_monotonic_time(void) {
    return llround(gpu.now * G_USEC_PER_SEC);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type G_GNUC_UNUSED, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    return REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, num_entries, devices, num_devices);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    const cl_int result =
        REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_DEVICE_TYPE && param_value)
        *(cl_device_type *)param_value = CL_DEVICE_TYPE_GPU;
    return result;
}

// With no binary to give, the driver need not finish compiling.
cl_int clGetProgramInfo(cl_program program G_GNUC_UNUSED, cl_program_info param_name G_GNUC_UNUSED,
                        size_t param_value_size G_GNUC_UNUSED, void *param_value G_GNUC_UNUSED,
                        size_t *param_value_size_ret G_GNUC_UNUSED) {
    return CL_INVALID_VALUE;
}

cl_int clSetKernelArg(cl_kernel kernel G_GNUC_UNUSED, cl_uint arg_index, size_t arg_size,
                      const void *arg_value) {
    if (arg_index == 0 && arg_size == sizeof gpu.rounds)
        gpu.rounds = *(const int *)arg_value;
    return CL_SUCCESS;
}

static cl_int enqueue(cl_command_queue queue, double seconds, cl_event *event) {
    gpu.now += CALL;
    const double start = fmax(gpu.now, gpu.busy_until);
    gpu.busy_until = start + seconds;
    const cl_int result = event ? clEnqueueMarkerWithWaitList(queue, 0, NULL, event) : CL_SUCCESS;
    if (event)
        g_hash_table_insert(gpu.spans, *event,
                            g_memdup2((double[]){start, gpu.busy_until}, sizeof(double[2])));
    return result;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel,
                              cl_uint work_dim G_GNUC_UNUSED, const size_t *global_work_offset G_GNUC_UNUSED,
                              const size_t *global_work_size G_GNUC_UNUSED,
                              const size_t *local_work_size G_GNUC_UNUSED,
                              cl_uint num_events_in_wait_list G_GNUC_UNUSED,
                              const cl_event *event_wait_list G_GNUC_UNUSED, cl_event *event) {
    char name[64] = "";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (g_str_equal(name, "peak"))
        return enqueue(command_queue, gpu.rounds * SPIN_ROUND, event);
    return enqueue(command_queue, gpu.slow_each && ++gpu.launches % gpu.slow_each == 0 ? 2 * KERNEL : KERNEL,
                   event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer G_GNUC_UNUSED,
                            cl_bool blocking_write G_GNUC_UNUSED, size_t offset G_GNUC_UNUSED,
                            size_t size G_GNUC_UNUSED, const void *ptr G_GNUC_UNUSED,
                            cl_uint num_events_in_wait_list G_GNUC_UNUSED,
                            const cl_event *event_wait_list G_GNUC_UNUSED, cl_event *event) {
    return enqueue(command_queue, 0, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer G_GNUC_UNUSED,
                           cl_bool blocking_read G_GNUC_UNUSED, size_t offset G_GNUC_UNUSED, size_t size,
                           void *ptr, cl_uint num_events_in_wait_list G_GNUC_UNUSED,
                           const cl_event *event_wait_list G_GNUC_UNUSED, cl_event *event) {
    const cl_int result = enqueue(command_queue, 0, event);
    gpu.now = gpu.busy_until;
    memset(ptr, 0, size);
    return result;
}

cl_int clWaitForEvents(cl_uint num_events G_GNUC_UNUSED, const cl_event *event_list) {
    const double *span = g_hash_table_lookup(gpu.spans, *event_list);
    gpu.now = fmax(gpu.now, span ? span[1] : 0);
    return CL_SUCCESS;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size G_GNUC_UNUSED, void *param_value,
                               size_t *param_value_size_ret G_GNUC_UNUSED) {
    const double *span = g_hash_table_lookup(gpu.spans, event);
    *(cl_ulong *)param_value = (cl_ulong)(span[param_name == CL_PROFILING_COMMAND_END] * gpu.rate * 1e9);
    return CL_SUCCESS;
}

typedef struct Times {
    CaseRecord record; // as bench and tune get it
    double wall;       // of one frame in a batch, as compare reads it
    double scaled;     // of one frame, as profile and the window do
} Times;

static Times times_by_timer(double rate) {
    enum { FRAMES = 32 };
    gpu.rate = rate;
    trc_error error;
    g_autoptr(Bench) bench = bench_open("opencl", &error);
    if (!bench) {
        skip();
        abort(); // the analyzer does not know that skip() never returns
    }
    trc_renderer *renderer = bench->renderer;
    assert_true(trc_renderer_device(renderer)->is_gpu);
    Shot shot = shot_new("ocean", 128, 72, 0);
    const BenchCase bench_case = {.scene = shot.scene, .frame = shot.frame};
    Times times = {.record = case_record_blank()};
    double scale = NAN, seconds[FRAMES];
    if (!case_time(bench, &bench_case, BRIEF, &times.record, &error) ||
        !case_timer_scale(renderer, &bench_case, &scale, &error))
        fail_msg("%s", error.message);
    const double started = gpu.now;
    assert_true(
        trc_measure_frames(renderer, shot.scene, &shot.frame, (double[FRAMES]){0}, FRAMES, seconds, NULL));
    times.wall = (gpu.now - started) / FRAMES;
    times.scaled = seconds[0] / scale;
    shot_clear(&shot);
    return times;
}

static void a_timer_that_counts_ticks_or_stands_still_changes_no_time(void **state G_GNUC_UNUSED) {
    g_autoptr(GHashTable) spans = gpu.spans = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const Times sound = times_by_timer(1);
    const double right = sound.record.seconds.median;
    assert_string_equal(sound.record.timer, "device");
    assert_near(right, KERNEL * fmax(round(right / KERNEL), 1), 1e-8);
    assert_true(sound.wall > 1.05 * right); // it has a held queue

    const Times ticks = times_by_timer(1 / APPLE_TICK);
    assert_string_equal(ticks.record.timer, "wall");
    assert_near(ticks.record.seconds.median, right, 0.01 * right);
    assert_near(ticks.wall, right, 0.01 * right);
    assert_near(ticks.scaled, right, 0.01 * right);

    const Times still = times_by_timer(0);
    assert_near(still.record.seconds.median, right, 0.01 * right);
    assert_near(still.wall, right, 0.01 * right);

    gpu.slow_each = 16;
    const Statistics uneven = times_by_timer(1 / APPLE_TICK).record.seconds;
    assert_near(uneven.median, right, 0.01 * right);
    assert_near(uneven.p99, right + KERNEL, 0.02 * right);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_timer_that_counts_ticks_or_stands_still_changes_no_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
