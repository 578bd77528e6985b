// What the sweep leaves to the walk near a fold, and what the walk draws of it.
#include "support/picture.h"

#include "device/backend.h"
#include "render/renderer.h"

#include "kernels/shared/sweep_plan.h"
#include "kernels/shared/walk_plan.h"

enum { WIDTH = 203 };
// Of a walk's launch.
enum { CANVAS_ARGUMENT = 5, PLAN_ARGUMENT, WORDS_ARGUMENT, PIXELS_ARGUMENT };

typedef struct Watch {
    Device *device;
    int sample;   // whose words are kept
    bool meddles; // wipes what the sweep drew, and leaves slabs of its own choosing
    LeftTiles left;
    int end_row;
    U32 *words;
    size_t count;
} Watch;

static void meddle(Watch *watch, const Launch *launch) {
    Buffer *words = (Buffer *)launch->arguments[WORDS_ARGUMENT].buffer,
           *pixels = (Buffer *)launch->arguments[PIXELS_ARGUMENT].buffer;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < watch->count; i++)
        watch->words[i] = i % 3 == 0 ? g_rand_int(random) : i % 7 == 1 ? ALL_SLABS : 0;
    g_autofree uint8_t *zeros = g_malloc0(buffer_asked(pixels));
    assert_true(buffer_write(words, 0, watch->words, buffer_asked(words), NULL) &&
                buffer_write(pixels, 0, zeros, buffer_asked(pixels), NULL));
}

static bool watch_walks(void *context, const Launch *launch, trc_error *error) {
    Watch *watch = context;
    if (!g_str_equal(kernel_spec(launch->kernel)->entry, "walk"))
        return device_launch(watch->device, launch, error);
    const Canvas *canvas = launch->arguments[CANVAS_ARGUMENT].value;
    watch->end_row = canvas->high_row;
    if (canvas->taken == watch->sample && !watch->words) {
        Buffer *words = (Buffer *)launch->arguments[WORDS_ARGUMENT].buffer;
        watch->left = ((const WalkPlan *)launch->arguments[PLAN_ARGUMENT].value)->left;
        watch->count = buffer_asked(words) / sizeof(U32);
        watch->words = g_new(U32, watch->count);
        assert_true(buffer_read(words, 0, watch->words, buffer_asked(words), error));
        if (watch->meddles)
            meddle(watch, launch);
    }
    return device_launch(watch->device, launch, error);
}

// The caller frees the picture and the words.
static uint8_t *draw_watched(const Shot *shot, trc_renderer *renderer, Watch *watch) {
    watch->device = renderer->device;
    device_watch(renderer->device, (LaunchWatcher){watch_walks, watch});
    uint8_t *rgba = shot_render(shot, renderer);
    device_watch(renderer->device, (LaunchWatcher){0});
    assert_non_null(watch->words);
    return rgba;
}

// A CPU that is given a GPU's groups walks every frame.
static bool sweeps(const trc_renderer *renderer) {
    return !device_limits(renderer->device)->is_cpu || device_lanes(renderer->device) > 1;
}

static Shot folding_shot(int waves, int height) {
    Shot shot = shot_new("ocean", WIDTH, height, 47);
    shot_set(&shot,
             "waves=%d height=2 choppy=1 wind=1 extent=open camera.eye=18,4,0 camera.aim=21,0,4 "
             "camera.zoom=1 camera.roll=30",
             waves);
    return shot;
}

static void only_a_first_sample_leaves_part_of_a_tile(void **state) {
    enum { HEIGHT = 640 };
    g_auto(Shot) shot = folding_shot(20, HEIGHT);
    shot.frame.samples = SAMPLE_BATCH + 1;
    FOR_RENDERERS (renderer, state)
        for (int sample = 0; sweeps(*renderer) && sample <= SAMPLE_BATCH; sample += SAMPLE_BATCH) {
            Watch watch = {.sample = sample};
            g_free(draw_watched(&shot, *renderer, &watch));
            int tiles = 0, slabs = 0;
            for (size_t i = 0; i < watch.count; i++) {
                tiles += watch.words[i] != 0;
                slabs += count_bits(watch.words[i]);
            }
            g_free(watch.words);
            assert_true(tiles > 0);
            assert_true(sample == 0 ? slabs < tiles * HEIGHT / SLAB_ROWS / 2 : slabs == 32 * tiles);
        }
}

static bool is_marked(const Watch *watch, int column, int row) {
    const LeftTiles left = watch->left;
    return row < watch->end_row &&
           (watch->words[(column >> left.column_shift) * left.bands + row / left.band_rows] &
            1u << row % left.band_rows / SLAB_ROWS);
}

static void check_marked_slabs(int waves, int height, trc_renderer *renderer) {
    g_auto(Shot) shot = folding_shot(waves, height);
    Watch watch = {.meddles = true};
    g_autofree uint8_t *actual = draw_watched(&shot, renderer, &watch);
    shot.frame.method = TRC_METHOD_WALK;
    g_autofree uint8_t *expected = shot_render(&shot, renderer);
    Agreement agreement = {0};
    for (size_t i = 0; i < shot_pixels(&shot); i++) {
        const bool is_drawn = actual[4 * i + 3] != 0;
        assert_int_equal(is_drawn, is_marked(&watch, (int)(i % WIDTH), height - 1 - (int)(i / WIDTH)));
        if (is_drawn)
            agreement_add(&agreement, i, &expected[4 * i], &actual[4 * i]);
    }
    g_free(watch.words);
    shot_report(&shot, renderer, &agreement);
    assert_true(agreement.pixels > shot_pixels(&shot) / 10 && agreement_is_exact(&agreement, false));
}

// A GPU sums these counts of waves in one, two and eight slices. The tall frame has several bands.
static void the_walk_draws_the_marked_slabs_and_no_others(void **state) {
    FOR_RENDERERS (renderer, state) {
        if (!sweeps(*renderer))
            continue;
        check_marked_slabs(8, 300, *renderer);
        check_marked_slabs(20, 1500, *renderer);
        check_marked_slabs(328, 300, *renderer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_first_sample_leaves_part_of_a_tile),
                                       cmocka_unit_test(the_walk_draws_the_marked_slabs_and_no_others)};
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
