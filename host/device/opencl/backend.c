// The OpenCL 1.2 back end: one in-order queue.
#include "device/backend.h"
#include "device/opencl/list.h"
#include "device/source.h"
#include "failure.h"

#define BUILD_OPTIONS "-cl-std=CL1.2 -cl-denorms-are-zero"

typedef struct Context {
    OpenclDevice device;
    const char *options;
    cl_context context;
    cl_command_queue queue;
} Opencl;

// `action` completes "OpenCL could not".
static bool check(cl_int result, const char *action, trc_error *error) {
    if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY)
        return trc_fail(error, TRC_ERROR_MEMORY,
                        "OpenCL could not %s: out of memory; ask for less, or free the device", action);
    return result == CL_SUCCESS ||
           trc_fail(error, TRC_ERROR_DEVICE, "OpenCL could not %s (error %d); " LOST_MEND, action, result);
}

static void opencl_close(Opencl *cl) {
    if (cl->queue)
        clReleaseCommandQueue(cl->queue);
    if (cl->context)
        clReleaseContext(cl->context);
    g_free(cl);
}

#define ASK(getter, object, property, type, lvalue)                                                          \
    (getter(object, property, sizeof(type), (void *)&(lvalue), NULL) == CL_SUCCESS)

static bool inspect_queue(cl_command_queue queue, cl_device_id *id, trc_error *error) {
    cl_command_queue_properties properties = 0;
    if (!queue || !ASK(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, cl_device_id, *id) ||
        !ASK(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, cl_command_queue_properties, properties))
        return trc_fail(error, TRC_ERROR_INPUT, "that is no OpenCL queue; give a cl_command_queue");
    return !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ||
           trc_fail(error, TRC_ERROR_INPUT,
                    "the OpenCL queue runs out of order; give one that runs in order");
}

static int opencl_index_of_queue(void *queue, trc_error *error) {
    cl_device_id id = NULL;
    if (!inspect_queue(queue, &id, error))
        return -1;
    g_autoptr(GArray) devices = opencl_devices();
    for (guint i = 0; i < devices->len; i++)
        if (g_array_index(devices, OpenclDevice, i).id == id)
            return (int)i;
    trc_fail(error, TRC_ERROR_NO_DEVICE,
             "the queue's device cannot be used; give the queue of a whole GPU or CPU with OpenCL C 1.2");
    return -1;
}

static void *opencl_queue(const Opencl *cl) {
    return cl->queue;
}

static cl_int join_queue(Opencl *cl, cl_command_queue queue) {
    if (!ASK(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, cl_context, cl->context))
        return CL_INVALID_COMMAND_QUEUE;
    cl->queue = queue;
    clRetainContext(cl->context);
    return clRetainCommandQueue(queue);
}

static cl_int make_queue(Opencl *cl) {
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)cl->device.platform, 0};
    cl_int result = CL_SUCCESS;
    cl->context = clCreateContext(properties, 1, &cl->device.id, NULL, NULL, &result);
    if (result == CL_SUCCESS)
        cl->queue = clCreateCommandQueue(cl->context, cl->device.id, CL_QUEUE_PROFILING_ENABLE, &result);
    return result;
}

static bool opencl_open(Device *device, trc_error *error) {
    Opencl *cl = device->context = g_new0(Opencl, 1);
    g_autoptr(GArray) devices = opencl_devices();
    guint index = (guint)device_index(&device->info);
    if (index >= devices->len)
        return check(CL_DEVICE_NOT_FOUND, "find the device again", error);
    cl->device = g_array_index(devices, OpenclDevice, index);
    cl->options = cl->device.quirks.prints_warnings ? BUILD_OPTIONS " -w" : BUILD_OPTIONS;
    if (!check(device->is_guest ? join_queue(cl, device->callers_queue) : make_queue(cl), "open the device",
               error))
        return false;
    g_autofree char *version = opencl_device_text(cl->device.id, CL_DEVICE_VERSION);
    device->compiler = g_strjoin(" ", version, cl->options, NULL);
    device->limits = cl->device.limits;
    return true;
}

// Replaces a line number of the whole source by the file and line that its #line marks give.
static gboolean append_marked_place(const GMatchInfo *match, GString *log, void *source_lines) {
    g_autofree char *digits = g_match_info_fetch(match, 1);
    char **lines = source_lines;
    guint64 wanted = g_ascii_strtoull(digits, NULL, 10), number = 1;
    const char *file = "";
    for (guint64 i = 0; i + 1 < wanted && lines[i]; i++) {
        char *after = NULL;
        bool is_mark = g_str_has_prefix(lines[i], "#line ");
        number = is_mark ? g_ascii_strtoull(lines[i] + strlen("#line "), &after, 10) : number + 1;
        file = is_mark ? after + strspn(after, " \"") : file;
    }
    g_string_append_printf(log, "%.*s:%" G_GUINT64_FORMAT, (int)strcspn(file, "\""), file, number);
    return FALSE;
}

// NVIDIA's compiler ignores #line in its messages.
static char *with_marked_places(cl_program program, const char *log) {
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    g_autofree char *source = g_malloc0(size + 1);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_autoptr(GRegex) place = g_regex_new("<kernel>:([0-9]+)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(place, log, -1, 0, 0, append_marked_place, lines, NULL);
}

static bool fail_with_log(const Opencl *cl, const Kernel *kernel, trc_error *error) {
    size_t size = 0;
    clGetProgramBuildInfo(kernel->program, cl->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    g_autofree char *log = g_malloc0(size + 1);
    clGetProgramBuildInfo(kernel->program, cl->device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    g_autofree char *marked = with_marked_places(kernel->program, log);
    return fail_to_compile(error, kernel->spec.file, marked);
}

// NVIDIA's OpenCL has no attribute for what RESIDENT_GROUPS asks of its CUDA.
static char *options_for(const Opencl *cl, const KernelSpec *spec) {
    enum { UNIT_REGISTERS = 1 << 16, REGISTER_STEP = 8, MOST_REGISTERS = 255 };
    for (const KernelDefine *define = spec->defines;
         define < spec->defines + KERNEL_MAX_DEFINES && define->name; define++)
        if (cl->device.quirks.has_ptx && g_str_equal(define->name, "RESIDENT_GROUPS") && define->value > 0) {
            int registers =
                UNIT_REGISTERS / (define->value * spec->group_size) / REGISTER_STEP * REGISTER_STEP;
            return g_strdup_printf("%s -cl-nv-maxrregcount=%d", cl->options, MIN(registers, MOST_REGISTERS));
        }
    return g_strdup(cl->options);
}

static bool build(const Opencl *cl, Kernel *kernel, trc_error *error) {
    g_autofree char *options = options_for(cl, &kernel->spec);
    cl_int result = clBuildProgram(kernel->program, 1, &cl->device.id, options, NULL, NULL);
    if (result != CL_SUCCESS)
        return fail_with_log(cl, kernel, error);
    kernel->function = clCreateKernel(kernel->program, kernel->spec.entry, &result);
    if (!check(result, "find a kernel's entry", error))
        return false;
    result = clGetKernelWorkGroupInfo(kernel->function, cl->device.id, CL_KERNEL_WORK_GROUP_SIZE,
                                      sizeof kernel->largest_group, &kernel->largest_group, NULL);
    if (cl->device.quirks.understates_groups) // a group that is really too large fails at launch
        kernel->largest_group = kernel->device->limits.group_size;
    return check(result, "inspect a kernel", error);
}

// In a caller's context of several devices, the one size does not fit the answer, and nothing is cached.
static GBytes *program_binary(cl_program program) {
    size_t size = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) != CL_SUCCESS || !size)
        return NULL;
    g_autofree unsigned char *data = g_malloc(size);
    if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof data, (void *)&data, NULL) != CL_SUCCESS)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&data), size);
}

static bool opencl_compile(const Opencl *cl, Kernel *kernel, const char *source, GBytes **binary,
                           trc_error *error) {
    cl_int result = CL_SUCCESS;
    kernel->program = clCreateProgramWithSource(cl->context, 1, &source, NULL, &result);
    if (!check(result, "take a kernel's source", error) || !build(cl, kernel, error))
        return false;
    *binary = program_binary(kernel->program);
    return true;
}

static bool opencl_load(const Opencl *cl, Kernel *kernel, GBytes *binary, trc_error *error) {
    size_t size = 0;
    const unsigned char *data = g_bytes_get_data(binary, &size);
    cl_int result = CL_SUCCESS;
    kernel->program = clCreateProgramWithBinary(cl->context, 1, &cl->device.id, &size, &data, NULL, &result);
    return check(result, "load a kernel", error) && build(cl, kernel, error);
}

static void opencl_unload(const Opencl *cl G_GNUC_UNUSED, Kernel *kernel) {
    if (kernel->function)
        clReleaseKernel(kernel->function);
    if (kernel->program)
        clReleaseProgram(kernel->program);
}

static size_t kernel_bytes(const Opencl *cl, const Kernel *kernel, cl_kernel_work_group_info which) {
    cl_ulong bytes = 0;
    clGetKernelWorkGroupInfo(kernel->function, cl->device.id, which, sizeof bytes, &bytes, NULL);
    return (size_t)bytes;
}

static KernelResources opencl_resources(const Opencl *cl, const Kernel *kernel) {
    return (KernelResources){.shared_bytes = kernel_bytes(cl, kernel, CL_KERNEL_LOCAL_MEM_SIZE),
                             .spilled_bytes = kernel_bytes(cl, kernel, CL_KERNEL_PRIVATE_MEM_SIZE)};
}

static void forget_event(Fence *event) {
    if (*event)
        clReleaseEvent(g_steal_pointer(event));
}

// Where the next command's event goes. An open timer keeps those of its first and its latest command.
static cl_event *timed_event(const Device *device) {
    Timer *timer = device->open_timer;
    if (!timer)
        return NULL;
    forget_event(&timer->last);
    return (cl_event *)(timer->first ? &timer->last : &timer->first);
}

static bool opencl_launch(const Opencl *cl, const Launch *launch, trc_error *error) {
    const Kernel *kernel = launch->kernel;
    for (cl_uint i = 0; i < launch->argument_count; i++) {
        const KernelArgument *argument = &launch->arguments[i];
        cl_mem memory = argument->buffer ? argument->buffer->memory.object : NULL;
        cl_int result = argument->size
                            ? clSetKernelArg(kernel->function, i, argument->size, argument->value)
                            : clSetKernelArg(kernel->function, i, sizeof(cl_mem), (const void *)&memory);
        if (result != CL_SUCCESS)
            return trc_fail(error, TRC_ERROR_DEVICE, "OpenCL refused argument %u of kernel %s (error %d)", i,
                            kernel->spec.entry, result);
    }
    size_t local[] = {(size_t)kernel->spec.group_size, 1};
    size_t global[] = {launch->groups[0] * local[0], launch->groups[1]};
    return check(clEnqueueNDRangeKernel(cl->queue, kernel->function, 2, NULL, global, local, 0, NULL,
                                        timed_event(kernel->device)),
                 "launch a kernel", error);
}

static bool opencl_finish(const Opencl *cl, trc_error *error) {
    return check(clFinish(cl->queue), "finish its work", error);
}

static bool opencl_allocate(const Opencl *cl, size_t size, Memory *memory, trc_error *error) {
    // PoCL would otherwise allocate at first use, and abort when memory is short.
    cl_mem_flags flags = CL_MEM_READ_WRITE | (cl->device.info.is_gpu ? 0 : CL_MEM_ALLOC_HOST_PTR);
    cl_int result = CL_SUCCESS;
    memory->object = clCreateBuffer(cl->context, flags, size, NULL, &result);
    return check(result, "allocate a buffer", error);
}

static void opencl_release(const Opencl *cl G_GNUC_UNUSED, Memory memory) {
    clReleaseMemObject(memory.object);
}

static bool opencl_check_borrowed(const Opencl *cl, Memory memory, size_t size, trc_error *error) {
    cl_mem buffer = memory.object;
    cl_mem_object_type type = 0;
    cl_context context = NULL;
    cl_mem_flags flags = 0;
    size_t held = 0;
    void *host = NULL;
    if (!buffer || !ASK(clGetMemObjectInfo, buffer, CL_MEM_TYPE, cl_mem_object_type, type) ||
        !ASK(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT, cl_context, context) ||
        !ASK(clGetMemObjectInfo, buffer, CL_MEM_FLAGS, cl_mem_flags, flags) ||
        !ASK(clGetMemObjectInfo, buffer, CL_MEM_SIZE, size_t, held) ||
        !ASK(clGetMemObjectInfo, buffer, CL_MEM_HOST_PTR, void *, host) || type != CL_MEM_OBJECT_BUFFER ||
        context != cl->context)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "that is no buffer of the queue's context; give a cl_mem from clCreateBuffer on it");
    if (flags & CL_MEM_READ_ONLY)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "the OpenCL buffer is read-only; give one that kernels may write");
    if ((uintptr_t)host % BORROWED_ALIGNMENT)
        return trc_fail(error, TRC_ERROR_INPUT, "the OpenCL buffer's host pointer must be a multiple of %d",
                        BORROWED_ALIGNMENT);
    return held >= size ||
           trc_fail(error, TRC_ERROR_INPUT,
                    "the OpenCL buffer is too small: it has %zu bytes, and the frame needs %zu", held, size);
}

// OpenCL has no call for it, but drivers pin a mapped buffer that they allocated on the host.
static bool opencl_pin(const Opencl *cl, Pinned *pinned, trc_error *error) {
    cl_int result = CL_SUCCESS;
    pinned->handle =
        clCreateBuffer(cl->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, pinned->size, NULL, &result);
    if (result == CL_SUCCESS)
        pinned->bytes = clEnqueueMapBuffer(cl->queue, pinned->handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                           pinned->size, 0, NULL, NULL, &result);
    return check(result, "pin host memory", error);
}

static void opencl_unpin(const Opencl *cl, Pinned *pinned) {
    if (pinned->bytes) {
        clEnqueueUnmapMemObject(cl->queue, pinned->handle, pinned->bytes, 0, NULL, NULL);
        clFinish(cl->queue);
    }
    if (pinned->handle)
        clReleaseMemObject(pinned->handle);
}

static bool opencl_write(const Buffer *buffer, size_t offset, const void *data, size_t size,
                         trc_error *error) {
    const Opencl *cl = buffer->device->context;
    return check(clEnqueueWriteBuffer(cl->queue, buffer->memory.object, CL_FALSE, offset, size, data, 0, NULL,
                                      timed_event(buffer->device)),
                 "write a buffer", error);
}

static bool opencl_read(const Buffer *buffer, size_t offset, void *data, size_t size, trc_error *error) {
    const Opencl *cl = buffer->device->context;
    return check(clEnqueueReadBuffer(cl->queue, buffer->memory.object, CL_TRUE, offset, size, data, 0, NULL,
                                     timed_event(buffer->device)),
                 "read a buffer", error);
}

static bool opencl_copy(const Buffer *buffer, size_t offset, const Buffer *source, size_t size,
                        trc_error *error) {
    const Opencl *cl = buffer->device->context;
    return check(clEnqueueCopyBuffer(cl->queue, source->memory.object, buffer->memory.object, 0, offset, size,
                                     0, NULL, timed_event(buffer->device)),
                 "copy a buffer", error);
}

static bool opencl_fence_set(const Opencl *cl, Fence *fence, trc_error *error) {
    forget_event(fence);
    return check(clEnqueueMarkerWithWaitList(cl->queue, 0, NULL, (cl_event *)fence), "queue a marker", error);
}

static bool opencl_fence_wait(const Opencl *cl G_GNUC_UNUSED, Fence fence, trc_error *error) {
    cl_event event = fence;
    return check(clWaitForEvents(1, &event), "finish its work", error);
}

static void opencl_fence_free(const Opencl *cl G_GNUC_UNUSED, Fence fence) {
    clReleaseEvent(fence);
}

static bool opencl_timer_start(Timer *timer, trc_error *error G_GNUC_UNUSED) {
    forget_event(&timer->first);
    forget_event(&timer->last);
    return true;
}

static bool opencl_timer_stop(Timer *timer, trc_error *error) {
    return check(clFlush(timer->device->context->queue), "start its work", error);
}

static bool read_clock(cl_event event, cl_profiling_info moment, cl_ulong *nanoseconds, trc_error *error) {
    return check(clGetEventProfilingInfo(event, moment, sizeof *nanoseconds, nanoseconds, NULL),
                 "read a timer", error);
}

static bool opencl_timer_seconds(Timer *timer, double *seconds, trc_error *error) {
    cl_ulong start = 0, end = 0;
    Fence last = timer->last ? timer->last : timer->first;
    if (last && !(opencl_fence_wait(timer->device->context, last, error) &&
                  read_clock(timer->first, CL_PROFILING_COMMAND_START, &start, error) &&
                  read_clock(last, CL_PROFILING_COMMAND_END, &end, error)))
        return false;
    if (end < start)
        return trc_fail(error, TRC_ERROR_DEVICE,
                        "the OpenCL driver's clock ran backwards; update the driver");
    *seconds = 1e-9 * (double)(end - start);
    return true;
}

const Backend opencl_backend = {
    .listing = {.api = "opencl", .list = opencl_list},
    .dialect = "dialect/opencl.h",
    .open = opencl_open,
    .close = opencl_close,
    .index_of_queue = opencl_index_of_queue,
    .queue = opencl_queue,
    .compile = opencl_compile,
    .load = opencl_load,
    .unload = opencl_unload,
    .resources = opencl_resources,
    .launch = opencl_launch,
    .finish = opencl_finish,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .check_borrowed = opencl_check_borrowed,
    .pin = opencl_pin,
    .unpin = opencl_unpin,
    .write = opencl_write,
    .read = opencl_read,
    .copy = opencl_copy,
    .fence_set = opencl_fence_set,
    .fence_wait = opencl_fence_wait,
    .fence_free = opencl_fence_free,
    .timer_start = opencl_timer_start,
    .timer_stop = opencl_timer_stop,
    .timer_seconds = opencl_timer_seconds,
};
