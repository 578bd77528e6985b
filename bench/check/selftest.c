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

static void check(Bench *bench, BenchCase bench_case, CheckEnded ended, void *user) {
    CaseRecord record = case_record_blank();
    trc_error problem = {0};
    const bool right = case_check(bench, &bench_case, MOMENTS, &record, &problem);
    ended(user, bench_case.workload ? bench_case.workload->name : trc_method_name(bench_case.frame.method),
          evidence(&bench_case, &record).text, right ? NULL : &problem);
}

void selftest_device(const char *device, const bool methods[TRC_METHOD_COUNT], CheckEnded ended, void *user) {
    trc_error problem = {0};
    g_autoptr(trc_scene) scene = trc_scene_open("ocean", &problem);
    g_autoptr(Bench) bench = scene ? bench_open(device, &problem) : NULL;
    // Even the rasterizer's check needs kernels, for the exact picture and FLIP.
    if (!bench || !trc_renderer_use(bench->renderer, TRC_METHOD_MARCH, &problem)) {
        ended(user, "all", "", &problem);
        return;
    }
    for (trc_method method = 0; method < TRC_METHOD_COUNT; method++)
        if (methods[method])
            check(bench, (BenchCase){.scene = scene, .frame = {WIDTH, HEIGHT, 0, method, 1}}, ended, user);
    const trc_frame samples = {TRC_SOUND_RATE / 10, 10 * SOUND_SECONDS, 0, TRC_METHOD_MARCH, 1};
    const trc_frame points = {PROBE_SIDE, PROBE_SIDE, 0, TRC_METHOD_MARCH, 1};
    check(bench, (BenchCase){scene, samples, &sound_workload}, ended, user);
    check(bench, (BenchCase){scene, points, &probe_workload}, ended, user);
}
