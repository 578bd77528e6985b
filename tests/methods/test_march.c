// `march` at the ends of its range: sizes, late times, the horizon, repeats and many samples.
#include "support/picture.h"

#include "render/view.h"

#include <stdlib.h>

static const double LATE = 1e6; // s

static void check_size(const GPtrArray *renderers, int width, int height) {
    g_auto(Shot) shot = shot_new("ocean", width, height, 47);
    assert_int_equal(shot_check(&shot, renderers, 50000, NULL), 0);
}

static void any_size_is_right(void **state) {
    check_size(*state, 1, 1);
    check_size(*state, 271, 481);
    check_size(*state, 1, 997);
    check_size(*state, 997, 1);
    check_size(*state, 7680, 4320);
}

// The middle row of an odd height is exactly level, and a long lens spreads the horizon over the rest.
static void the_horizon_has_no_line(void **state) {
    g_auto(Shot) shot = shot_new("ocean", 641, 15, 9);
    shot_set(&shot, "extent=open camera.aim=0,2.4,10 camera.zoom=20");
    assert_int_equal(shot_check(&shot, *state, shot_pixels(&shot), NULL), 0);
}

static void late_frames_are_right(void **state) {
    const double times[] = {LATE + 0.01, TRC_MAX_TIME - 0.01, -TRC_MAX_TIME};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        g_auto(Shot) shot = shot_new("ocean", 640, 360, times[i]);
        shot_set(&shot, "choppy=1 foam=1");
        assert_int_equal(shot_check(&shot, *state, 30000, NULL), 0);
    }
}

// Steps far shorter than a float can tell apart at LATE must each move the picture by about as much.
static void check_even_motion(trc_renderer *renderer, double start) {
    g_auto(Shot) shot = shot_new("ocean", 640, 360, start);
    g_autofree uint8_t *before = shot_render(&shot, renderer);
    double least = INFINITY;
    double most = 0;
    for (int step = 1; step <= 4; step++) {
        shot.frame.time = start + step / 240.0;
        uint8_t *after = shot_render(&shot, renderer);
        const double change = sqrt(pictures_compare(before, after, shot_pixels(&shot)).squares);
        least = fmin(least, change);
        most = fmax(most, change);
        g_free(before);
        before = after;
    }
    assert_true(least > 0 && most < 1.25 * least);
}

static void late_motion_is_as_smooth(void **state) {
    const GPtrArray *renderers = *state;
    for (guint i = 0; i < renderers->len; i++) {
        check_even_motion(renderers->pdata[i], 0);
        check_even_motion(renderers->pdata[i], LATE);
    }
}

// How much the foam changes from one pixel to the next, along rows plus columns, for its amount. The waves
// stand still, so only the foam's noise depends on the time.
static double foam_fineness(trc_renderer *renderer, double time) {
    g_auto(Shot) shot = shot_new("ocean", 640, 360, time);
    shot_set(&shot, "speed=0 choppy=1 foam=1 extent=open camera.eye=0,12,0 camera.aim=0,0,0");
    g_autofree uint8_t *foamy = shot_render(&shot, renderer);
    shot_set(&shot, "foam=0");
    g_autofree uint8_t *bare = shot_render(&shot, renderer);
    const size_t row = 4 * (size_t)shot.frame.width;
    double amount = 0;
    double change = 0;
    for (size_t red = row; red < 4 * shot_pixels(&shot); red += 4) {
        const int foam = foamy[red] - bare[red];
        amount += abs(foam);
        change +=
            abs(foam - (foamy[red - 4] - bare[red - 4])) + abs(foam - (foamy[red - row] - bare[red - row]));
    }
    assert_true(amount > 0);
    return change / amount;
}

static void late_foam_is_as_fine(void **state) {
    const GPtrArray *renderers = *state;
    for (guint i = 0; i < renderers->len; i++) {
        const double ratio = foam_fineness(renderers->pdata[i], LATE) / foam_fineness(renderers->pdata[i], 0);
        assert_in_range(lround(100 * ratio), 85, 118);
    }
}

static void check_same_bytes(trc_renderer *renderer, int width, int samples) {
    g_auto(Shot) shot = shot_new("ocean", width, 200, 47);
    g_auto(Shot) other = shot_new("ocean", 700, 400, 3);
    shot.frame.samples = samples;
    g_autofree uint8_t *first = shot_render(&shot, renderer);
    g_free(shot_render(&other, renderer));
    g_autofree uint8_t *again = shot_render(&shot, renderer);
    assert_memory_equal(first, again, 4 * shot_pixels(&shot));

    trc_renderer *fresh = trc_renderer_open(trc_renderer_device(renderer)->id, NULL);
    assert_non_null(fresh);
    g_autofree uint8_t *afresh = shot_render(&shot, fresh);
    trc_renderer_close(fresh);
    assert_memory_equal(first, afresh, 4 * shot_pixels(&shot));
}

static void a_frame_is_the_same_bytes_every_time(void **state) {
    const GPtrArray *renderers = *state;
    for (guint i = 0; i < renderers->len; i++) {
        check_same_bytes(renderers->pdata[i], 640, 1);
        check_same_bytes(renderers->pdata[i], 150, 3);
    }
}

// The shot drawn `factor` times larger, with each block of pixels averaged.
static uint8_t *render_and_shrink(const Shot *shot, trc_renderer *renderer, size_t factor) {
    Shot large = *shot;
    large.frame.width *= (int)factor;
    large.frame.height *= (int)factor;
    g_autofree uint8_t *rgba = shot_render(&large, renderer);
    const size_t width = (size_t)shot->frame.width;
    g_autofree size_t *sums = g_new0(size_t, 4 * shot_pixels(shot));
    for (size_t byte = 0; byte < 4 * shot_pixels(&large); byte++) {
        const size_t block = byte / (4 * factor);
        sums[4 * (block / (width * factor) * width + block % width) + byte % 4] += rgba[byte];
    }
    uint8_t *small = g_malloc_n(shot_pixels(shot), 4);
    for (size_t byte = 0; byte < 4 * shot_pixels(shot); byte++)
        small[byte] = (uint8_t)lround((double)sums[byte] / (double)(factor * factor));
    return small;
}

static void check_convergence(trc_renderer *renderer) {
    g_auto(Shot) shot = shot_new("ocean", 96, 54, 47);
    g_autofree uint8_t *expected = render_and_shrink(&shot, renderer, 24);
    double decibels = 0;
    for (shot.frame.samples = 1; shot.frame.samples <= 256; shot.frame.samples *= 16) {
        g_autofree uint8_t *actual = shot_render(&shot, renderer);
        const Agreement agreement = pictures_compare(expected, actual, shot_pixels(&shot));
        shot_report(&shot, renderer, &agreement);
        // Even random samples would gain 12 dB, until rounding to 8 bits takes over.
        assert_true(agreement_psnr(&agreement) > decibels + 6);
        decibels = agreement_psnr(&agreement);
    }
    assert_true(decibels > 50);
}

static void samples_converge_on_a_shrunk_large_frame(void **state) {
    const GPtrArray *renderers = *state;
    for (guint i = 0; i < renderers->len; i++)
        check_convergence(renderers->pdata[i]);
}

// Of millions of samples, the late ones are lost to a float's rounding.
static void the_first_of_many_samples_cover_the_pixel(void **state) {
    (void)state;
    enum { FIRST = 50000 };
    g_auto(Shot) shot = shot_new("ocean", 1, 1, 47);
    for (shot.frame.samples = 1 << 16; shot.frame.samples <= TRC_MAX_SAMPLES; shot.frame.samples *= 4) {
        int quarters[2][2] = {0};
        for (int sample = 0; sample < FIRST; sample++) {
            const Canvas canvas = sample_canvas(scene_settings(shot.scene), &shot.frame, sample);
            quarters[canvas.x_first > 0][canvas.y_first > 0]++;
        }
        for (int i = 0; i < 4; i++)
            assert_in_range(quarters[i / 2][i % 2], FIRST / 4 - FIRST / 100, FIRST / 4 + FIRST / 100);
    }
}

static void note_share(void *shares, double share_done) {
    g_array_append_val(shares, share_done);
}

static void progress_rises_and_leaves_the_picture_alone(void **state) {
    const GPtrArray *renderers = *state;
    g_auto(Shot) shot = shot_new("ocean", 96, 54, 47);
    shot.frame.samples = 40;
    for (guint i = 0; i < renderers->len; i++) {
        g_autofree uint8_t *expected = shot_render(&shot, renderers->pdata[i]);
        g_autofree uint8_t *actual = g_malloc_n(shot_pixels(&shot), 4);
        g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(double));
        assert_true(trc_render_watched(renderers->pdata[i], shot.scene, &shot.frame, actual, note_share,
                                       shares, NULL));
        assert_memory_equal(expected, actual, 4 * shot_pixels(&shot));
        double last = 0;
        for (guint k = 0; k < shares->len; k++) {
            assert_true(g_array_index(shares, double, k) > last);
            last = g_array_index(shares, double, k);
        }
        assert_true(last > 0.4 && last <= 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_size_is_right),
        cmocka_unit_test(the_horizon_has_no_line),
        cmocka_unit_test(late_frames_are_right),
        cmocka_unit_test(late_motion_is_as_smooth),
        cmocka_unit_test(late_foam_is_as_fine),
        cmocka_unit_test(a_frame_is_the_same_bytes_every_time),
        cmocka_unit_test(samples_converge_on_a_shrunk_large_frame),
        cmocka_unit_test(the_first_of_many_samples_cover_the_pixel),
        cmocka_unit_test(progress_rises_and_leaves_the_picture_alone),
    };
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
