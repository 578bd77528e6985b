// An author's edits to a shader, through Vulkan: each gives the Metal stand-in's picture, or a clear error.
#include "cleanups.h"
#include "support/devices.h"
#include "support/metal.h"
#include "support/picture.h"
#include "support/scratch.h"

#define SKY "float3 sky(float3 ray, constant Params& p) {"
#define HALO "return kiln(min(0.4 + 0.4 * p.heat + halo"
#define LAST "    return v;\n"

static trc_renderer *vulkan, *metal;

static const struct {
    const char *name, *settings, *pairs[9];
} EDITS[] = {
    {"constants, a new @param and CRLF",
     "tint=0.6",
     {"0.0, 2.0, -2.0", "1.0, 4.0, -3.0", "// @param volume", "// @param tint 1 0 1 Red\n// @param volume",
      "+ glint,", "+ glint + float3(0.3 * p.tint, 0, 0),", "\n", "\r\n"}},
    {"another sky, in half, with Metal's maths",
     "",
     {HALO, "half3 dusk = half3(0.9, 0.4, 0.2);\n"
            "half bands = fmod(3.0f * atan2(ray.x, ray.z) / M_PI_F, 1.0f) + pow(ray.x - 0.2, 3.0) + "
            "round(-2.5 * ray.y);\n"
            "dusk = pow(dusk, 1.5) * exp(-2.0 * abs(ray.y)) + 0.2 * bands + step(0.5, ray.y) * 0.1;\n"
            "if (any(ray.xy > 0.45)) return select(dusk, 1.0 - dusk, dusk < 0.3);\n"
            "return metal::saturate(dusk) * 0.5 + 0.5 * kiln(min(0.4 + 0.4 * p.heat + fast::sqrt(halo)"}},
    {"another corner(), with matrices and more varyings",
     "",
     {"    float3 up;\n};", "    float3 up;\n    float2 rest, input;\n};", LAST,
      "float2x2 turn = float2x2(float2(0.8, 0.6), float2(-0.6, 0.8));\n"
      "v.rest = turn * rest;\nv.input = 0.5;\nv.place.y += 0.3 * sin(v.rest.x);\n"
      "v.place = float3x3(float3(1, 0.05, 0), float3(0, 1, 0), float3(0, 0, 1)) * v.place;\n"
      "v.position = project(v.place, u.resolution);\n" LAST,
      "+ glint,", "+ glint + 0.1 * sin(v.rest.y) * v.input.x,"}},
    {"helpers with macros, overloads, structs and reserved names",
     "",
     {SKY,
      "#include <metal_stdlib>\nusing namespace metal;\n#define SQUARE(x) ((x) * (x))\n#define BANDS 3\n"
      "#define EACH(name, count) \\\n    for (int name = 0; name < count; ++name)\n#define JOIN(a, b) a##b\n"
      "#if defined(BANDS) && BANDS > 2\n#define GAIN 0.2\n#elif BANDS\n#define GAIN "
      "nothing\n#else\n#error\n#endif\n"
      "typedef float3 Colour;\nstruct Band { float height, width; Colour output; };\n"
      "constant Band LAYERS[BANDS] = {{0.1, 30.0, float3(1, 0, 0)}, {0.2, 20, {0, 1, 0}}, {.3, 9.f, "
      "float3(1)},};\n"
      "static inline float mod(float in, float out) { return in - out * floor(in / out); }\n"
      "float2 mod(float2 in, float out) { return float2(mod(in.x, out), mod(in.y, out)); }\n"
      "void smooth(thread Colour& sample, const thread Band& filter, float y) {\n"
      "    sample += filter.output * GAIN / (1 + SQUARE(SQUARE((y - filter.height) * filter.width)));\n}\n"
      "void halve(float buffer[2]) { buffer[1] *= 0.5; }\n" SKY,
      HALO,
      "Colour main = 0.0;\nBand none = {};\nfloat shared[2] = {1, 0.2};\nhalve(shared);\n"
      "EACH(i, BANDS) if (i % 2 + 1) smooth(main, LAYERS[i], ray.y); else break;\n"
      "int JOIN(vec, 3) = 7.9 * ray.x;\nvec3 = vec3 * 1.5;\n"
      "halo += (float)vec3 / 50 + static_cast<float>(as_type<uint>(1.0f) >> 29) * none.width + shared[1];\n"
      "return main + 0.1 * mod(ray.xy, 0.3).x + kiln(min(0.4 + 0.4 * p.heat + halo"}},
    {"a remainder of a negative number",
     "",
     {HALO, "halo += 0.1 * (int(floor(ray.x * 9.0)) % 3) + 0.05 * (int(ray.y * 20.0) % -2);\n" HALO}},
    {"truth as a number, a number as truth, and a matrix in braces",
     "",
     {HALO, "bool is_high = ray.y > 0.2;\nint stripe = abs(ray.x) * 12.0;\n"
            "#ifdef __clang__ // the stand-in's columns need their type\n"
            "float2x2 turn = {float2(0.8, 0.6), float2(-0.6, 0.8)};\n#else\n"
            "float2x2 turn = {{0.8, 0.6}, {-0.6, 0.8}};\n#endif\nhalo *= ray.x < 0.1 || is_high;\n"
            "halo += 0.1 * is_high + ((turn * ray.xy).y > 0.3) * 0.2 + (stripe & 1 ? 0.1 : 0.0);\n" HALO}},
    {"a hash for noise, and more waves than fit a short table",
     "waves=400 grid=24",
     {SKY,
      "float speckle(float2 cell) {\n    cell = fract(cell * float2(217.31, 391.77));\n"
      "    return fract(dot(cell, cell + 31.7) * cell.x * 17.0);\n}\n" SKY,
      HALO, "halo += 0.1 * speckle(floor(ray.xy * 9.0));\n" HALO}},
};

static Shot edited_shot(void **state, const char *text) {
    Shot shot = shot_new(scratch_write(state, "edit.metal", text), 192, 108, 20);
    shot.frame.method = TRC_METHOD_RASTER;
    shot_set(&shot, "grid=96");
    return shot;
}

static void edits_give_the_stand_in_s_picture(void **state) {
    for (size_t i = 0; i < G_N_ELEMENTS(EDITS); i++) {
        g_autofree char *text = edited_example(EDITS[i].pairs);
        g_auto(Shot) shot = edited_shot(state, text);
        shot_set(&shot, "%s", EDITS[i].settings);
        use_metal_stand_in();
        g_autofree uint8_t *expected = shot_render(&shot, metal);
        g_unsetenv("TROCHOID_METAL_STAND_IN");
        g_autofree uint8_t *actual = shot_render(&shot, vulkan);
        const Agreement agreement = pictures_compare(expected, actual, shot_pixels(&shot));
        print_message("%s: %.1f dB, %zu off\n", EDITS[i].name, agreement_psnr(&agreement), agreement.off);
        assert_true(agreement_psnr(&agreement) >= EXACT_PSNR);
    }
}

static void expect_error(void **state, const char *text, const char *place, const char *cause) {
    trc_error error = {0};
    g_autoptr(trc_scene) scene = trc_scene_open(scratch_write(state, "edit.metal", text), &error);
    uint8_t rgba[4 * 16 * 9];
    assert_false(scene && trc_scene_set(scene, "grid", "4", &error) &&
                 trc_render(vulkan, scene, &(trc_frame){16, 9, 0, TRC_METHOD_RASTER, 1}, rgba, &error));
    if (error.status != TRC_ERROR_INPUT || !strstr(error.message, place) || !strstr(error.message, cause))
        fail_msg("'%s' lacks '%s' or '%s'", error.message, place, cause);
}

static void mistakes_name_their_line(void **state) {
    static const char *const MISTAKES[][2] = {
        {"float x = 1.0 2.0;", "syntax error"},
        {"ray.x = 1.0 return ray;", "syntax error here or just before, expecting"},
        {"float all[2] = {1, 2}; for (float x : all) ray += x;", "a loop over a range is not covered"},
        {"ray *= unheard_of;", "'unheard_of' : undeclared"},
        {"ray *= (1.0;", "'(' is closed by a '}'"},
        {"auto x = 1.0;", "'auto' is not covered"},
        {"thread float* x;", "a pointer"},
        {"#include \"mine.h\"", "one file"},
        {"for (;;) { for (int i = 0; i < 9; i++) ray.x = sin(ray.x); }", "does not end"},
    };
    g_autofree char *above = EDITED(SKY, SKY);
    *strstr(above, SKY) = '\0';
    g_auto(GStrv) lines = g_strsplit(above, "\n", -1);
    g_autofree char *place = g_strdup_printf("edit.metal:%u: ", g_strv_length(lines) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(MISTAKES); i++) {
        g_autofree char *wrong = g_strconcat(SKY "\n", MISTAKES[i][0], NULL);
        g_autofree char *text = EDITED(SKY, wrong, "\n", i % 2 ? "\r\n" : "\n");
        expect_error(state, text, place, MISTAKES[i][1]);
    }
    g_autofree char *recursive =
        EDITED(SKY, "\nfloat down(float x) { return x > 0 ? down(x - 1) : x; }\n" SKY "ray.x = down(ray.x);");
    expect_error(state, recursive, place, "down() calls itself");
    g_autofree char *renamed = EDITED("Vertex corner(", "Vertex vertex_at(");
    expect_error(state, renamed, "edit.metal", "must define Vertex corner(");
}

// Each of 40 macros or functions uses the one before it twice.
static char *doubling(const char *first, bool by_macro) {
    g_autoptr(GString) text = g_string_new(first);
    for (int i = 1; i <= 40; i++)
        g_string_append_printf(text,
                               by_macro ? "#define f%d(x) f%d(x) + f%d(x)\n"
                                        : "float f%d(float x) { return f%d(x) + f%d(-x); }\n",
                               i, i - 1, i - 1);
    return EDITED(SKY, g_string_append(text, SKY "ray.x += f40(ray.y);")->str);
}

static void what_would_swamp_a_compiler_is_refused(void **state) {
    g_autofree char *macros = doubling("#define f0(x) x\n", true);
    g_autofree char *calls = doubling("float f0(float x) { return x; }\n", false);
    g_autofree char *array =
        EDITED(SKY, SKY "float big[9000000]; big[int(ray.x)] = 1; ray.y += big[int(ray.z)];");
    g_autofree char *brackets = g_strnfill(100, '('), *deep = EDITED(SKY, brackets);
    g_autoptr(GString) numbers = g_string_new("constant float LONG[] = {1");
    for (int i = 0; i < 65536; i++)
        g_string_append(numbers, ",1");
    g_autofree char *table = EDITED(SKY, g_string_append(numbers, "};" SKY)->str);
    g_autoptr(GString) links = g_string_new("float f0(float x) { return x; }\n");
    for (int i = 1; i <= 70; i++)
        g_string_append_printf(links, "float f%d(float x) { return f%d(x); }\n", i, i - 1);
    g_autofree char *chain = EDITED(SKY, g_string_append(links, SKY "ray.x += f70(ray.y);")->str);
    g_autofree char *letters = g_strnfill(256, 'a'),
                    *declared = g_strdup_printf(SKY "float %s = 1;", letters);
    g_autofree char *name = EDITED(SKY, declared);
    expect_error(state, name, "edit.metal:", "this name is too long");
    expect_error(state, chain, "edit.metal", "calls may nest 64 deep");
    expect_error(state, table, "edit.metal:", "tables may hold 65536 numbers");
    expect_error(state, macros, "edit.metal:", "with its macros expanded");
    expect_error(state, calls, "edit.metal", "once its calls are inlined");
    expect_error(state, array, "edit.metal", "numbers in arrays");
    expect_error(state, deep, "edit.metal:", "nest 64 deep");
}

// With every lane of a CPU in its own loop, this would take minutes.
static void one_endless_loop_ends_the_whole_frame(void **state) {
    g_autofree char *text = EDITED(SKY, SKY "while (true) ray.x = sin(ray.x);");
    g_auto(Shot) shot = edited_shot(state, text);
    shot.frame = (trc_frame){1920, 1080, 0, TRC_METHOD_RASTER, 1};
    g_autofree uint8_t *rgba = g_malloc_n(shot_pixels(&shot), 4);
    trc_error error;
    assert_false(trc_render(vulkan, shot.scene, &shot.frame, rgba, &error));
    assert_non_null(strstr(error.message, "does not end"));
}

static trc_renderer *open_rasterizer(const char *device) {
    trc_error error;
    trc_renderer *renderer = trc_renderer_open(device, &error);
    if (!renderer || !trc_renderer_use(renderer, TRC_METHOD_RASTER, &error))
        g_error("%s", error.message);
    return renderer;
}

int main(void) {
#ifndef TROCHOID_VULKAN
    return EXIT_SKIPPED;
#endif
    if (!use_metal_stand_in())
        return EXIT_SKIPPED;
    metal = open_rasterizer("metal:0");
    g_unsetenv("TROCHOID_METAL_STAND_IN");
    vulkan = open_rasterizer("vulkan:0");
    const struct CMUnitTest tests[] = {IN_SCRATCH(edits_give_the_stand_in_s_picture),
                                       IN_SCRATCH(mistakes_name_their_line),
                                       IN_SCRATCH(one_endless_loop_ends_the_whole_frame),
                                       IN_SCRATCH(what_would_swamp_a_compiler_is_refused)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    trc_renderer_close(vulkan);
    trc_renderer_close(metal);
    return failures;
}
