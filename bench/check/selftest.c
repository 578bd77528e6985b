// bench's checks without its timing.
#include "bench/check/picture.h"

#include "bench/report/table.h"

enum { WIDTH = 320, HEIGHT = 180, MOMENTS = 2, SOUND_SECONDS = 3, PROBE_SIDE = 32 };

static Words evidence(const BenchCase *bench_case, const CaseRecord *record) {
    const char *foam = record->foam_apart ? "; its compiler moves the foam, which was checked by amount" : "";
    if (bench_case->workload)
        return words("agrees with its formula in double precision");
    if (method_has(bench_case->frame.method, METHOD_TRACES_PATHS))
        return words("gives back all the light in a white furnace");
    if (bench_case->frame.method == TRC_METHOD_WALK)
        return words("agrees with the brute-force intersector%s", foam);
    return words("FLIP %.4f from the exact picture%s", record->flip, foam);
}

enum { CHECKS = TRC_METHOD_COUNT + 2 };

// The methods' cases come first, in their order.
static BenchCase case_for(int check, const trc_scene *scene) {
    const trc_frame samples = {TRC_SOUND_RATE / 10, 10 * SOUND_SECONDS, 0, TRC_METHOD_MARCH, 1};
    const trc_frame points = {PROBE_SIDE, PROBE_SIDE, 0, TRC_METHOD_MARCH, 1};
    return check < TRC_METHOD_COUNT    ? (BenchCase){scene, {WIDTH, HEIGHT, 0, (trc_method)check, 1}, NULL}
           : check == TRC_METHOD_COUNT ? (BenchCase){scene, samples, &sound_workload}
                                       : (BenchCase){scene, points, &probe_workload};
}

static const char *name_of(BenchCase bench_case) {
    return bench_case.workload ? bench_case.workload->name : trc_method_name(bench_case.frame.method);
}

// Gives whether one failed through the runtime's fault. `ended` may be NULL.
static bool run_checks(const char *selector, const bool chosen[CHECKS], CheckEnded ended, void *user) {
    trc_error closed = {0};
    g_autoptr(trc_scene) scene = trc_scene_open("ocean", &closed);
    g_autoptr(Bench) bench = scene ? bench_open(selector, &closed) : NULL;
    // Even the rasterizer's check needs kernels, for the exact picture and FLIP.
    if (!bench || !trc_renderer_use(bench->renderer, TRC_METHOD_MARCH, &closed)) {
        if (ended)
            ended(user, "all", "", &closed);
        return false;
    }
    const trc_device_info device = *trc_renderer_device(bench->renderer);
    bool any_failed = false;
    for (int check = 0; check < CHECKS; check++) {
        if (!chosen[check])
            continue;
        const BenchCase bench_case = case_for(check, scene);
        CaseRecord record = case_record_blank();
        trc_error problem = {0};
        const bool right = case_check(bench, &bench_case, MOMENTS, &record, &problem);
        const bool failed =
            !right && (problem.status == TRC_ERROR_DEVICE || problem.status == TRC_ERROR_COMPILE);
        any_failed |= failed;
        if (right || failed)
            trc_trust_record(&device, name_of(bench_case), right);
        if (ended)
            ended(user, name_of(bench_case), evidence(&bench_case, &record).text, right ? NULL : &problem);
    }
    return any_failed;
}

void selftest_device(const char *device, const bool methods[TRC_METHOD_COUNT], CheckEnded ended, void *user) {
    bool chosen[CHECKS];
    for (int check = 0; check < CHECKS; check++)
        chosen[check] = check >= TRC_METHOD_COUNT || methods[check];
    run_checks(device, chosen, ended, user);
}

bool selftest_fails(const trc_device_info *device, const char *check) {
    const trc_trust trust = trc_trust_of(device, check);
    // A rasterizer is no runtime of kernels, and its check would need one.
    if (trust != TRC_TRUST_UNTRIED || g_str_equal(check, trc_method_name(TRC_METHOD_RASTER)))
        return trust == TRC_TRUST_FAILED;
    bool chosen[CHECKS];
    for (int i = 0; i < CHECKS; i++)
        chosen[i] = g_str_equal(name_of(case_for(i, NULL)), check);
    return run_checks(device->id, chosen, NULL, NULL);
}
