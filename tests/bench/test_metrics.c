// FLIP, PSNR and pixels off, on every device.
#include "cleanups.h"
#include "support/near.h"
#include "support/picture.h"

#include <math.h>
#include <string.h>

typedef struct Size {
    int width, height;
} Size;

typedef uint8_t (*Pattern)(int x, int y);

static size_t area(Size size) {
    return (size_t)size.width * (size_t)size.height;
}

static uint8_t black(int x G_GNUC_UNUSED, int y G_GNUC_UNUSED) {
    return 0;
}

static uint8_t white(int x G_GNUC_UNUSED, int y G_GNUC_UNUSED) {
    return 255;
}

static uint8_t grey_128(int x G_GNUC_UNUSED, int y G_GNUC_UNUSED) {
    return 128;
}

static uint8_t grey_140(int x G_GNUC_UNUSED, int y G_GNUC_UNUSED) {
    return 140;
}

static uint8_t edge_at_32(int x, int y G_GNUC_UNUSED) {
    return x >= 32 ? 255 : 0;
}

static uint8_t edge_at_33(int x, int y G_GNUC_UNUSED) {
    return x >= 33 ? 255 : 0;
}

static uint8_t checkerboard(int x, int y) {
    return (x / 4 + y / 4) % 2 ? 255 : 0;
}

static uint8_t *paint(Size size, Pattern pattern) {
    uint8_t *rgba = g_malloc_n(area(size), 4);
    for (size_t i = 0; i < area(size); i++) {
        memset(rgba + 4 * i, pattern((int)(i % (size_t)size.width), (int)(i / (size_t)size.width)), 3);
        rgba[4 * i + 3] = 255;
    }
    return rgba;
}

// Colours from `low` to `high` in each channel, and any alpha.
static uint8_t *noise(Size size, uint32_t seed, int low, int high) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint8_t *rgba = g_malloc_n(area(size), 4);
    for (size_t i = 0; i < 4 * area(size); i++)
        rgba[i] = (uint8_t)g_rand_int_range(random, low, high + 1);
    return rgba;
}

static trc_difference measure(trc_renderer *renderer, Size size, const uint8_t *expected,
                              const uint8_t *actual, uint8_t *map) {
    trc_error error = {0};
    trc_difference difference = {0};
    g_autoptr(trc_reference) reference =
        trc_reference_new(renderer, expected, size.width, size.height, &error);
    if (!reference || !trc_reference_compare(reference, actual, &difference, map, &error))
        fail_msg("%s: %s\n%s", trc_renderer_device(renderer)->id, error.message, error.detail);
    return difference;
}

// The expected means are from NVIDIA's own tool.
static void flip_matches_nvidia_on_patterns(void **state) {
    static const struct {
        Pattern reference, test;
        double flip;
    } CASES[] = {{black, white, 0.967345},
                 {grey_128, grey_140, 0.169134},
                 {edge_at_32, edge_at_33, 0.051732},
                 {grey_128, checkerboard, 0.587794}};
    const Size size = {64, 64};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree uint8_t *a = paint(size, CASES[i].reference), *b = paint(size, CASES[i].test);
        FOR_RENDERERS (renderer, state) {
            double flip = measure(*renderer, size, a, b, NULL).flip;
            print_message("%s: %.6f, expected %.6f\n", trc_renderer_device(*renderer)->id, flip,
                          CASES[i].flip);
            assert_near(flip, CASES[i].flip, 1e-4);
        }
    }
}

static void equal_images_give_exactly_zero(void **state) {
    static const Size SIZES[] = {{1, 1}, {64, 64}, {131, 37}};
    for (size_t i = 0; i < G_N_ELEMENTS(SIZES); i++) {
        g_autofree uint8_t *dark = paint(SIZES[i], black), *busy = noise(SIZES[i], 1, 0, 255);
        FOR_RENDERERS (renderer, state) {
            trc_difference both[] = {measure(*renderer, SIZES[i], dark, dark, NULL),
                                     measure(*renderer, SIZES[i], busy, busy, NULL)};
            for (size_t j = 0; j < G_N_ELEMENTS(both); j++)
                assert_true(both[j].flip == 0 && both[j].off == 0 && both[j].psnr == INFINITY);
        }
    }
}

static void psnr_and_off_match_the_host_and_ignore_alpha(void **state) {
    const Size size = {203, 77};
    g_autofree uint8_t *a = noise(size, 2, 100, 114), *b = noise(size, 3, 100, 114);
    for (size_t i = 0; i < area(size); i++)
        a[4 * i + 3] = b[4 * i + 3] = 255;
    Agreement agreement = pictures_compare(a, b, area(size));
    for (size_t i = 0; i < area(size); i++)
        b[4 * i + 3] = 0;
    FOR_RENDERERS (renderer, state) {
        trc_difference difference = measure(*renderer, size, a, b, NULL);
        assert_near(difference.psnr, agreement_psnr(&agreement), 1e-9);
        assert_near(difference.off, agreement_share_off(&agreement), 0);
    }
}

static void a_reference_serves_many_calls_with_equal_bits(void **state) {
    const Size size = {150, 50};
    g_autofree uint8_t *a = noise(size, 4, 0, 255), *b = noise(size, 5, 0, 255), *map = g_malloc(area(size));
    FOR_RENDERERS (renderer, state) {
        g_autoptr(trc_reference) reference = trc_reference_new(*renderer, a, size.width, size.height, NULL);
        trc_difference first, same, again;
        assert_true(trc_reference_compare(reference, b, &first, NULL, NULL));
        assert_true(trc_reference_compare(reference, a, &same, NULL, NULL));
        assert_true(trc_reference_compare(reference, b, &again, map, NULL));
        assert_true(same.flip == 0 && first.flip > 0.1 && first.flip == again.flip);
        double sum = 0;
        for (size_t i = 0; i < area(size); i++)
            sum += map[i];
        assert_near(sum / 255 / (double)area(size), first.flip, 1e-4);
    }
}

// Every row is one colour, so an image of any width has the map of a one-column image, which fits one band.
// The wide one takes five, the last of which is not kept on the device.
static void the_widest_image_has_no_seams(void **state) {
    const Size thin = {1, 270}, wide = {TRC_MAX_SIDE, 270};
    g_autofree uint8_t *a = noise(thin, 6, 0, 255), *b = noise(thin, 7, 0, 255);
    g_autofree uint8_t *wide_a = g_malloc_n(area(wide), 4), *wide_b = g_malloc_n(area(wide), 4);
    g_autofree uint8_t *thin_map = g_malloc(area(thin)), *wide_map = g_malloc(area(wide));
    for (size_t i = 0; i < area(wide); i++) {
        memcpy(wide_a + 4 * i, a + 4 * (i / TRC_MAX_SIDE), 4);
        memcpy(wide_b + 4 * i, b + 4 * (i / TRC_MAX_SIDE), 4);
    }
    FOR_RENDERERS (renderer, state) {
        trc_difference expected = measure(*renderer, thin, a, b, thin_map);
        trc_difference actual = measure(*renderer, wide, wide_a, wide_b, wide_map);
        assert_near(actual.flip, expected.flip, 1e-6);
        assert_near(actual.psnr, expected.psnr, 1e-9);
        size_t wrong = 0;
        for (size_t i = 0; i < area(wide); i++)
            wrong += wide_map[i] != thin_map[i / TRC_MAX_SIDE];
        assert_int_equal(wrong, 0);
    }
}

static void sizes_past_the_limits_are_refused(void **state) {
    const uint8_t pixel[4] = {0};
    trc_error error;
    FOR_RENDERERS (renderer, state) {
        assert_null(trc_reference_new(*renderer, pixel, 0, 1, &error));
        assert_null(trc_reference_new(*renderer, pixel, 1, TRC_MAX_SIDE + 1, &error));
        assert_int_equal(error.status, TRC_ERROR_INPUT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flip_matches_nvidia_on_patterns),
        cmocka_unit_test(equal_images_give_exactly_zero),
        cmocka_unit_test(psnr_and_off_match_the_host_and_ignore_alpha),
        cmocka_unit_test(a_reference_serves_many_calls_with_equal_bits),
        cmocka_unit_test(the_widest_image_has_no_seams),
        cmocka_unit_test(sizes_past_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
