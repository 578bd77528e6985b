// Reading PNGs in the forms that people have them.
#include "support/picture.h"
#include "support/scratch.h"

#include <lcms2.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 9 };
typedef enum Tag { UNTAGGED, PROFILE_P3, CHROMATICITY_P3, LINEAR, USUAL_GAMMA } Tag;

typedef struct Form {
    int type, depth, interlace;
    Tag tag;
    uint8_t stored[8], expected[3]; // of every pixel
} Form;

static void add_p3_profile(png_structp png, png_infop info) {
    cmsToneCurve *curve =
        cmsBuildParametricToneCurve(NULL, 4, (double[]){2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045});
    cmsHPROFILE profile =
        cmsCreateRGBProfile(&(cmsCIExyY){0.3127, 0.329, 1},
                            &(cmsCIExyYTRIPLE){{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}},
                            (cmsToneCurve *[]){curve, curve, curve});
    uint8_t bytes[4096];
    cmsUInt32Number size = 0;
    assert_true(cmsSaveProfileToMem(profile, NULL, &size) && size <= sizeof bytes);
    assert_true(cmsSaveProfileToMem(profile, bytes, &size));
    png_set_iCCP(png, info, "Display P3", PNG_COMPRESSION_TYPE_BASE, bytes, size);
    cmsCloseProfile(profile);
    cmsFreeToneCurve(curve);
}

static void write_form(const char *path, const Form *form, png_uint_32 width) {
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, width, SIDE, form->depth, form->type, form->interlace, 0, 0);
    if (form->type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, (png_color[]){{0, 0, 0}, {200, 100, 50}}, 2);
    if (form->tag == PROFILE_P3)
        add_p3_profile(png, info);
    if (form->tag == CHROMATICITY_P3)
        png_set_cHRM(png, info, 0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06);
    if (form->tag == LINEAR || form->tag == USUAL_GAMMA)
        png_set_gAMA(png, info, form->tag == LINEAR ? 1 : 0.45455);
    png_write_info(png, info);
    size_t size = png_get_rowbytes(png, info), step = MAX(size / width, 1);
    g_autofree uint8_t *row = g_malloc(size);
    for (size_t i = 0; i < size; i++)
        row[i] = form->stored[i % step];
    for (int left = SIDE * png_set_interlace_handling(png); left > 0; left--)
        png_write_row(png, row);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
}

// sRGB's red is 234, 51, 35 in Display P3, and half of full light is sRGB's level 188.
static const Form FORMS[] = {
    {PNG_COLOR_TYPE_RGB, 8, PNG_INTERLACE_ADAM7, UNTAGGED, {200, 100, 50}, {200, 100, 50}},
    {PNG_COLOR_TYPE_RGB, 16, 0, UNTAGGED, {200, 200, 100, 100, 50, 50}, {200, 100, 50}},
    {PNG_COLOR_TYPE_PALETTE, 1, 0, UNTAGGED, {255}, {200, 100, 50}},
    {PNG_COLOR_TYPE_GRAY, 4, 0, UNTAGGED, {0x55}, {85, 85, 85}},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 8, 0, UNTAGGED, {90, 255}, {90, 90, 90}},
    {PNG_COLOR_TYPE_RGBA, 8, 0, UNTAGGED, {200, 100, 50, 51}, {40, 20, 10}},
    {PNG_COLOR_TYPE_RGB, 8, 0, USUAL_GAMMA, {10, 20, 30}, {10, 20, 30}},
    {PNG_COLOR_TYPE_GRAY, 16, 0, LINEAR, {128, 0}, {188, 188, 188}},
    {PNG_COLOR_TYPE_RGBA, 8, 0, PROFILE_P3, {234, 51, 35, 255}, {255, 0, 0}},
    {PNG_COLOR_TYPE_RGB, 16, PNG_INTERLACE_ADAM7, PROFILE_P3, {234, 224, 51, 70, 35, 120}, {255, 0, 0}},
    {PNG_COLOR_TYPE_RGB, 8, 0, CHROMATICITY_P3, {234, 51, 35}, {255, 0, 0}},
};

static void every_form_gives_its_srgb_colour(void **state) {
    const char *path = scratch_path(state, "form.png");
    for (const Form *form = FORMS; form < FORMS + G_N_ELEMENTS(FORMS); form++) {
        write_form(path, form, SIDE);
        trc_png *png = trc_png_open(path, NULL);
        assert_non_null(png);
        g_autofree uint8_t *rgba = trc_png_read(png, NULL);
        assert_non_null(rgba);
        bool converted = form->tag != UNTAGGED && form->tag != USUAL_GAMMA;
        assert_int_equal(*trc_png_describe(png)->conversion != 0, converted);
        for (int i = 0; i < 4 * SIDE * SIDE; i++) // the P3 levels are themselves rounded
            if (abs(rgba[i] - (i % 4 == 3 ? 255 : form->expected[i % 4])) > (converted ? 1 : 0))
                fail_msg("form %td: byte %d is %d", form - FORMS, i, rgba[i]);
        trc_png_close(png);
    }
}

static void assert_refused(const char *path, const char *cause) {
    trc_error error;
    assert_null(trc_png_open(path, &error));
    assert_int_equal(error.status, TRC_ERROR_INPUT);
    assert_non_null(strstr(error.message, cause));
}

static void bad_files_are_refused_before_their_pixels(void **state) {
    const char *path = scratch_path(state, "bad.png");
    assert_refused(path, "cannot read");
    assert_refused(scratch_write(state, "text.png", "no picture at all"), "is not a PNG");
    write_form(path, FORMS, TRC_MAX_SIDE + 1);
    assert_refused(path, "32769x9");
    write_form(path, FORMS, TRC_MAX_SIDE);
    assert_int_equal(truncate(path, 100), 0);
    assert_refused(path, "cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_SCRATCH(every_form_gives_its_srgb_colour),
                                       IN_SCRATCH(bad_files_are_refused_before_their_pixels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
