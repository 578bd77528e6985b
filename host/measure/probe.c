#include "trochoid/probe.h"

#include "common/error.h"
#include "render/timed_waves.h"

#include "kernels/sea/clock.h"
#include "kernels/shared/probe_data.h"

// Points in one launch, at most; and points times waves, for each compute unit.
static const size_t BATCH_POINTS = (size_t)1 << 20, BATCH_WORK = (size_t)1 << 22;

static I64 fixed_of(double value) {
    return llrint(value * (1 << FIXED_PLACES));
}

static bool check_points(const trc_probe_point *points, size_t count, trc_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!(fabs(points[i].x) <= TRC_MAX_COORDINATE && fabs(points[i].z) <= TRC_MAX_COORDINATE &&
              fabs(points[i].time) <= TRC_MAX_TIME))
            return fail(error, TRC_ERROR_INPUT,
                        "point %zu is out of range: x and z must be within %d m of 0, and time within %d s",
                        i + 1, TRC_MAX_COORDINATE, TRC_MAX_TIME);
    return true;
}

static bool run_batch(trc_renderer *renderer, trc_probe_space space, bool exact, const FixedPoint *asked,
                      size_t count, ProbeResult *answers, trc_error *error) {
    Device *device = renderer->device;
    KernelSpec spec = {
        .file = "entry/probe.cl", .entry = "probe", .group_size = device_lanes(device) > 1 ? 1 : 128};
    Kernel *kernel = device_kernel(device, &spec, error);
    if (!kernel || !buffer_reserve(device, &renderer->probe_points, count * sizeof *asked, error) ||
        !buffer_reserve(device, &renderer->probe_results, count * sizeof *answers, error) ||
        !buffer_write(renderer->probe_points, 0, asked, count * sizeof *asked, error))
        return false;
    ProbePlan plan = {(int)count, renderer->state.count, space == TRC_PROBE_WORLD, exact,
                      renderer->state.sea.pinch_bend.most};
    KernelArgument arguments[] = {
        VALUE_ARGUMENT(plan), BUFFER_ARGUMENT(renderer->timed_waves), BUFFER_ARGUMENT(renderer->wave_rates),
        BUFFER_ARGUMENT(renderer->probe_points), BUFFER_ARGUMENT(renderer->probe_results)};
    size_t group = (size_t)spec.group_size * (size_t)device_lanes(device);
    Launch launch = {kernel, {(count + group - 1) / group, 1}, arguments, G_N_ELEMENTS(arguments)};
    return device_launch(device, &launch, error) &&
           buffer_read(renderer->probe_results, 0, answers, count * sizeof *answers, error);
}

static trc_surface_point surface_point_of(trc_probe_point point, ProbeResult answer) {
    double rest_x = point.x + answer.to_rest.x, rest_z = point.z + answer.to_rest.z;
    return (trc_surface_point){.rest_x = rest_x,
                               .rest_z = rest_z,
                               .x = rest_x + answer.shift.x,
                               .y = answer.shift.y,
                               .z = rest_z + answer.shift.z,
                               .normal = {answer.normal.x, answer.normal.y, answer.normal.z},
                               .squeeze = answer.squeeze,
                               .velocity = {answer.velocity.x, answer.velocity.y, answer.velocity.z}};
}

static bool probe(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                  trc_probe_space space, const trc_probe_point *points, size_t count,
                  trc_surface_point *results, trc_error *error) {
    if (!check_points(points, count, error) || !upload_timed_waves(renderer, scene, frame, error))
        return false;
    size_t work = BATCH_WORK * (size_t)device_info(renderer->device)->compute_units;
    size_t batch = MIN(count, MIN(BATCH_POINTS, work / (size_t)renderer->state.count));
    g_autofree FixedPoint *asked = g_new(FixedPoint, batch);
    g_autofree ProbeResult *answers = g_new(ProbeResult, batch);
    const double *eye = scene_settings(scene)->eye;
    for (size_t first = 0; first < count; first += batch) {
        size_t size = MIN(batch, count - first);
        for (size_t i = 0; i < size; i++) {
            trc_probe_point point = points[first + i];
            asked[i] =
                (FixedPoint){fixed_of(point.x - eye[0]), fixed_of(point.z - eye[2]), fixed_of(point.time)};
        }
        if (!run_batch(renderer, space, scene_settings(scene)->look >= LOOK_MESH, asked, size, answers,
                       error))
            return false;
        for (size_t i = 0; i < size; i++)
            results[first + i] = surface_point_of(points[first + i], answers[i]);
    }
    return true;
}

bool trc_probe(trc_renderer *renderer, const trc_scene *scene, trc_probe_space space,
               const trc_probe_point *points, size_t count, trc_surface_point *results, trc_error *error) {
    Settings unseen = *scene_settings(scene);
    unseen.fade = false;
    unseen.eye[0] = unseen.eye[2] = 0; // points are rounded relative to the eye
    trc_scene *sea = scene_new("", "", &unseen);
    bool probed = probe(renderer, sea, NULL, space, points, count, results, error);
    trc_scene_free(sea);
    return probed;
}

bool trc_probe_as_drawn(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                        trc_probe_space space, const trc_probe_point *points, size_t count,
                        trc_surface_point *results, trc_error *error) {
    if (MIN(frame->width, frame->height) < 1 || frame->samples < 1)
        return fail(error, TRC_ERROR_INPUT,
                    "the frame needs a size and samples; start from trc_frame_defaults");
    return probe(renderer, scene, frame, space, points, count, results, error);
}
