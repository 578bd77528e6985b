// How the Metal back end treats the API: the order of its calls, what it releases, and each call that can
// fail.
#include "metal/control.h"
#include "raster/metal/runtime.h"
#include "support/metal.h"
#include "support/picture.h"

#include "measure.h"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 8, FRAMES = 5 };

static StandInControl *control;

static bool draw_and_time(trc_renderer *renderer, const Shot *shot, uint8_t *rgba, trc_error *error) {
    double times[FRAMES] = {0}, seconds[FRAMES];
    return trc_render(renderer, shot->scene, &shot->frame, rgba, error) &&
           trc_measure_frames(renderer, shot->scene, &shot->frame, times, FRAMES, seconds, error);
}

// Opens, draws, times and closes, while call `failing` fails. Returns how many calls could have.
static int run_failing(const Shot *shot, int failing, uint8_t *rgba) {
    *control = (StandInControl){.failing = failing};
    trc_error error = {0};
    trc_renderer *renderer = trc_renderer_open("metal:0", &error);
    bool drawn = renderer && draw_and_time(renderer, shot, rgba, &error);
    int calls = control->fallible;
    assert_int_equal(drawn, failing == 0);
    assert_true(drawn || (error.status != TRC_OK && error.message[0]));
    // A failure leaves the renderer fit for the next frame.
    if (renderer && !drawn && !draw_and_time(renderer, shot, rgba, &error))
        fail_msg("after call %d failed: %s", failing, error.message);
    bool opened = renderer != NULL;
    trc_renderer_close(renderer);
    assert_int_equal(control->objects, 0);
    assert_int_equal(control->pools, 0);
    return opened ? calls : 0;
}

static void each_call_may_fail(void **state G_GNUC_UNUSED) {
    g_auto(Shot) shot = shot_new("eight-waves", SIDE, SIDE, 20);
    shot_set(&shot, "grid=4");
    shot.frame.method = TRC_METHOD_RASTER;
    shot.frame.samples = 4;
    assert_true(trc_scene_use_shader(shot.scene, TEST_SHADER, NULL));
    uint8_t expected[4 * SIDE * SIDE], actual[4 * SIDE * SIDE];
    int calls = run_failing(&shot, 0, expected);
    assert_int_equal(control->passes, 1 + FRAMES); // one render pass a frame
    assert_true(calls > 50);
    for (int failing = 1; failing <= calls; failing++) {
        memset(actual, 0, sizeof actual);
        if (run_failing(&shot, failing, actual))
            assert_memory_equal(expected, actual, sizeof actual);
    }
    print_message("each of %d calls failed in turn\n", calls);
}

static void misuse(int how) {
    Runtime metal, *runtime = &metal;
    runtime_open(runtime, NULL);
    if (how > 0)
        runtime->objc_autoreleasePoolPush();
    Id devices = runtime_temporary(runtime, runtime->MTLCopyAllDevices());
    Id device = SEND(runtime, devices, objectAtIndex, 0);
    Id queue = SEND(runtime, device, newCommandQueue);
    if (how == 1)
        SEND(runtime, queue, release);
    Id commands = SEND(runtime, queue, commandBuffer);
    Id encoder = SEND(runtime, commands, blitEncoder);
    if (how != 2)
        SEND(runtime, encoder, endEncoding);
    SEND(runtime, commands, commit);
    if (how != 3)
        SEND(runtime, commands, waitUntilCompleted);
    SEND(runtime, commands, GPUEndTime);
}

// No pool, a message to a released object, an encoder left open, a time read too soon; then no mistake.
static void the_stand_in_notices_misuse(void **state G_GNUC_UNUSED) {
    *control = (StandInControl){0};
    for (int how = 0; how <= 4; how++) {
        pid_t child = fork();
        if (child == 0) {
            misuse(how);
            _exit(0);
        }
        int status = 0;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFEXITED(status));
        assert_int_equal(WEXITSTATUS(status), how < 4 ? STAND_IN_MISUSED : 0);
    }
}

int main(void) {
    if (!use_metal_stand_in())
        return 77;
    control = dlsym(dlopen(metal_stand_in(), RTLD_NOW), "stand_in_control");
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_stand_in_notices_misuse),
                                       cmocka_unit_test(each_call_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
