// The command line, and the commands devices, scenes, waves and render, through the real program.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for posix_openpt

#include "support/near.h"
#include "support/program_json.h"
#include "text.h"
#include "trochoid.h"

#include <fcntl.h>
#include <math.h>
#include <png.h>
#include <poll.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define SMALL " --size 48x27 "
enum { PATIENCE_MS = 30000 };

static GBytes *read_pixels(const Program *program, const char *name) {
    g_autofree char *path = program_path(program, name);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    image.format = PNG_FORMAT_RGB;
    size_t size = PNG_IMAGE_SIZE(image);
    void *pixels = g_malloc(size);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    return g_bytes_new_take(pixels, size);
}

static bool same_pixels(const Program *program, const char *name, const char *other) {
    g_autoptr(GBytes) a = read_pixels(program, name);
    g_autoptr(GBytes) b = read_pixels(program, other);
    return g_bytes_equal(a, b);
}

static void bad_input_gets_one_line_and_loses_nothing(void **state) {
    static const char *const CASES[][2] = {
        {"", "no command"},
        {"rendr ocean", "'render'"},
        {"render", "needs SCENE"},
        {"render ocean extra", "'extra'"},
        {"render ocaen", "ocaen"},
        {"render ocean --metal", "--metal"},
        {"waves ocean --size 4x4", "--size"},
        {"render ocean --size", "--size"},
        {"render ocean --size 0x4", "0x4"},
        {"render ocean --size 32769x1", "32768"},
        {"render ocean --size 4x4 --size 8x8", "more than once"},
        {"render ocean --set hieght=1", "height"},
        {"render ocean --set height", "KEY=VALUE"},
        {"render ocean --set height=3", "height"},
        {"render ocean --set height=tall", "tall"},
        {"render ocean --set camera.eye=0,-3,0", "camera"},
        {"render ocean --waves 4097", "4096"},
        {"render ocean --waves 3 --set waves=4", "same thing"},
        {"render ocean --samples 1.5", "whole number"},
        {"render ocean --time nan", "--time"},
        {"render ocean --time 1,5", "decimal point"},
        {"render ocean --time 2e7", "10000000"},
        {"render ocean --method crayon", "crayon"},
        {"render ocean --device abacus", "abacus"},
        {"render ocean --device abacus -o missing/a.png", "missing"}, // the path is checked first
        {"render ocean -o ocean.jpg", ".png"},
        {"render broken.yaml", "broken.yaml:2"},
        {"render ocean.png", "ocean.png"},
        {"waves ocean --metal --json", "one of them"},
        {"waves calm.yaml -o calm.yaml", "replace the input"},
        {"scenes --set height=1", "needs a scene"},
    };
    Program *program = *state;
    program_write(program, "broken.yaml", "base: ocean\nheight: 1: 2\n");
    program_write(program, "calm.yaml", "base: ocean\nheight: 0.2\n");
    program_write(program, "ocean.png", "an earlier file");
    program_write(program, "copy", "an earlier file");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        program_refuses(program, CASES[i][0], CASES[i][1]);
    assert_true(program_files_equal(program, "ocean.png", "copy"));
    assert_int_equal(program_file_count(program), 4);
}

static void no_output_replaces_an_input(void **state) {
    static const char *const LINES[] = {
        "render top --size 8x8 -o ./top",
        "render top --size 8x8 -o middle",
        "render top --size 8x8 --method path -o sky.exr",
        "render sky.exr --set path.sky_file=sky.exr --method path -o sky.exr",
        "scenes top --yaml -o sub/../bottom",
        "waves top -o soft",
        "waves top -o hard",
        "waves top >> bottom",
        "waves /dev/stdin -o bottom < <(cat middle)",
        "waves sky.exr -o sky.exr",
        "sound top --seconds 0.1 -o bottom",
        "film top --seconds 0.1 --size 8x8 -o bottom",
        "profile top --size 8x8 -o bottom",
        "compare top --size 8x8 -o bottom",
        "tune top --size 8x8 -o bottom",
        "compare ocean --with picture -o picture",
        "probe ocean -o points < points",
        "probe ocean points >> points",
    };
    Program *program = *state;
    program_write(program, "top", "base: middle\npath.sky_file: sky.exr\n");
    program_write(program, "bottom", "height: 2\n");
    program_write(program, "points", "x,z,time\n0,0,0\n");
    program_succeeds(program, "render ocean --size 16x8 -o sky.exr");
    program_succeeds(program, "render ocean --size 16x8 -o picture");
    program_shell(program,
                  "echo \"base: '$PWD/bottom'\" > middle; ln -s bottom soft; ln bottom hard; mkdir sub");
    g_autofree char *before = g_strdup(program_shell(program, "cksum top middle bottom points sky.exr"));
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        g_autofree char *line = g_strdup_printf("bash -c 'exec 2>&1; trochoid %s; echo status $?'", LINES[i]);
        const char *said = program_shell(program, line);
        if (!strstr(said, "would replace") || !strstr(said, "status 2"))
            fail_msg("%s: %s", LINES[i], said);
    }
    assert_string_equal(program_shell(program, "cksum top middle bottom points sky.exr"), before);
    // An image may be drawn again in place, and a built-in scene is no file.
    program_succeeds(program, "render sky.exr --time 1 -o sky.exr");
    program_shell(program, "trochoid waves ocean -o ocean && trochoid waves ocean -o ocean");
}

static void printed_words_survive_a_shell(void **state) {
    static const char *const NAMES[] = {"my sea.exr", "it's", "$(echo x);*", "~", "marée"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *word = shell_path(NAMES[i]), *line = g_strconcat("printf %s ", word, NULL);
        assert_string_equal(program_shell(*state, line), NAMES[i]);
    }
    g_autofree char *plain = shell_path("out/sea-1.exr"), *dashed = shell_path("-o.exr"),
                    *empty = shell_word("");
    assert_string_equal(plain, "out/sea-1.exr");
    assert_string_equal(dashed, "./-o.exr");
    assert_string_equal(empty, "''");
}

static void a_setting_without_effect_gets_one_remark(void **state) {
    static const char *const CASES[][2] = {
        {"render ocean --set path.sky_file=sky.exr" SMALL, "path.sky_file"},
        {"render ocean --set Spectrum.HS=1 --set spectrum.hs=2 --set foam=0" SMALL, "spectrum.hs"},
        {"render ocean --grid 9" SMALL, "grid"},
        {"render ocean --method path --samples 1 --set path.tone=clip -o a.exr" SMALL, "path.tone"},
        {"render a.exr --set path.tone=film --seed 2 -o a.png", NULL},
        {"render ocean --set volume=0 --quiet" SMALL, NULL},
        {"waves ocean --seed 3 --set fade=off", "seed"},
        {"waves open-sea --seed 3", NULL},
        {"probe ocean points --set fade=off", "fade"},
        {"probe ocean points --set fade=off --as-drawn", NULL},
        {"sound sine --seconds 0.01 --set foam=1 --set heat=1", "heat"},
        {"sound open-sea --seconds 0.1 --set swell.period=9 --sweep swell.hs=0.5:1", NULL},
        {"film ocean --seconds 0.01 --set volume=1 -o a.y4m" SMALL, "volume"},
        {"sound ocean --seconds 0.1 --sweep foam,heat=0:1", "heat"},
        {"film ocean --seconds 0.1 --sweep volume -o a.y4m" SMALL, "volume"},
        {"scenes ocean --set spectrum.hs=1", NULL},
    };
    Program *program = *state;
    program_write(program, "points", "x,z,time\n0,0,0\n");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        program_succeeds(program, CASES[i][0]);
        g_autofree char *pattern =
            CASES[i][1] ? g_strconcat("^", CASES[i][1], " has no effect here; it needs .+$", NULL)
                        : g_strdup("^$");
        if (!g_regex_match_simple(pattern, program->err, 0, 0))
            fail_msg("%s: %s", CASES[i][0], program->err);
    }
}

// A kernel's file that is a FIFO holds the work up for good, as a slow compiler does for a while.
static void work_that_tells_no_share_shows_progress_and_stops(void **state) {
    Program *program = *state;
    g_autofree char *copy = g_strdup_printf("cp -R kernels/. '%s'", program->folder);
    assert_true(g_spawn_command_line_sync(copy, NULL, NULL, NULL, NULL));
    program_shell(program, "rm entry/sound.cl && mkfifo entry/sound.cl");
    const unsigned files = program_file_count(program);
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_set_cwd(launcher, program->folder);
    g_subprocess_launcher_setenv(launcher, "TROCHOID_KERNEL_DIR", program->folder, TRUE);
    g_subprocess_launcher_take_stderr_fd(launcher, open(ptsname(terminal), O_WRONLY | O_NOCTTY));
    g_autofree char *file = program_file();
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawn(launcher, NULL, file, "sound", "ocean", NULL);
    assert_non_null(process);
    char shown[256] = "";
    const bool spoke = poll(&(struct pollfd){.fd = terminal, .events = POLLIN}, 1, PATIENCE_MS) == 1 &&
                       read(terminal, shown, sizeof shown - 1) > 0;
    g_subprocess_send_signal(process, SIGTERM);
    assert_true(g_subprocess_wait(process, NULL, NULL));
    close(terminal);
    assert_true(spoke);
    assert_non_null(strstr(shown, " so far"));
    assert_int_equal(g_subprocess_get_term_sig(process), SIGTERM);
    assert_int_equal(program_file_count(program), files);
}

static void help_and_version_are_printed(void **state) {
    assert_non_null(strstr(program_succeeds(*state, "--version"), trc_version()));
    assert_non_null(strstr(program_succeeds(*state, "help"), "  probe "));
    g_autofree char *help = g_strdup(program_succeeds(*state, "help waves"));
    assert_non_null(strstr(help, "--metal"));
    assert_null(strstr(help, "--size"));
    assert_string_equal(program_succeeds(*state, "waves --help"), help);
}

static void a_full_disk_is_a_failure(void **state) {
    if (!g_file_test("/dev/full", G_FILE_TEST_EXISTS))
        skip();
    program_fails(*state, "waves ocean -o /dev/full", 1, "No space left");
}

static void scenes_and_their_parameters_are_listed(void **state) {
    assert_non_null(strstr(program_succeeds(*state, "scenes"), "sky-mirror"));
    json_t *scene = run_for_json(*state, "scenes ocean --set choppy=0.25 --json");
    double choppy = NAN;
    size_t i;
    json_t *row;
    json_array_foreach (json_object_get(scene, "parameters"), i, row)
        if (g_str_equal(json_string_value(json_object_get(row, "key")), "choppy"))
            choppy = json_real_value(json_object_get(row, "value"));
    json_decref(scene);
    assert_true(choppy == 0.25);

    program_succeeds(*state, "scenes ocean --set wind=0.3 --waves 5 --yaml -o saved.yaml");
    g_autofree char *table = g_strdup(program_succeeds(*state, "waves ocean --set wind=0.3 --waves 5"));
    assert_string_equal(program_succeeds(*state, "waves saved.yaml"), table);
}

static void the_wave_table_has_the_shaders_lengths(void **state) {
    json_t *waves = run_for_json(*state, "waves ocean --waves 3 --json");
    assert_int_equal(json_array_size(waves), 3);
    double length = json_real_value(json_object_get(json_array_get(waves, 2), "wavelength"));
    json_decref(waves);
    assert_near(length, 14 * 0.66 * 0.66, 1e-6);
}

// The shader applies its sliders to the table, so the table must not hold them too.
static void the_metal_table_leaves_the_sliders_to_the_shader(void **state) {
    g_autofree char *plain = g_strdup(program_succeeds(*state, "waves ocean --waves 20 --metal"));
    const char *moved = program_succeeds(
        *state, "waves ocean --waves 20 --metal --set height=2 --set choppy=0 --set speed=0.5");
    assert_non_null(strstr(plain, "constant int WAVES = 20;"));
    assert_non_null(strstr(moved, "height 2.0, choppy 0.0, speed 0.5, wind 0.0"));
    assert_string_equal(strstr(plain, "constant int"), strstr(moved, "constant int"));
}

static void a_render_repeats_and_names_its_device(void **state) {
    Program *program = *state;
    json_t *list = run_for_json(program, "devices --json");
    json_t *best = json_array_get(json_object_get(list, "devices"), 0);
    const char *said = program_succeeds(program, "render ocean" SMALL);
    assert_non_null(strstr(said, "ocean.png"));
    assert_non_null(strstr(said, json_string_value(json_object_get(best, "name"))));
    json_decref(list);
    assert_string_equal(program_succeeds(program, "render ocean --quiet -o second.png" SMALL), "");
    assert_true(program_files_equal(program, "ocean.png", "second.png"));
    assert_true(g_str_has_prefix(program_succeeds(program, "render ocean -o -" SMALL), "\x89PNG"));
    assert_non_null(strstr(program->err, "Wrote"));
    assert_int_equal(program_file_count(program), 2);
}

static void an_image_renders_again(void **state) {
    Program *program = *state;
    program_succeeds(program, "render ocean --size 31x17 --time -3.25 --set height=1.5 -o frame.png");
    g_autoptr(GBytes) before = program_read(program, "frame.png");
    program_succeeds(program, "render frame.png");
    assert_true(same_pixels(program, "frame.png", "frame-again.png"));

    program_succeeds(program, "render frame.png --time 4");
    program_succeeds(program, "render ocean --size 31x17 --time 4 --set height=1.5");
    assert_true(same_pixels(program, "ocean.png", "frame-again.png"));
    assert_false(same_pixels(program, "frame.png", "frame-again.png"));
    g_autoptr(GBytes) after = program_read(program, "frame.png");
    assert_true(g_bytes_equal(before, after));
}

static void odd_paths_work_in_the_c_locale(void **state) {
    Program *program = *state;
    g_subprocess_launcher_setenv(program->launcher, "LC_ALL", "C", TRUE);
    program_write(program, "-marée 100%s.yaml", "base: ocean\nheight: 0.5\n");
    assert_non_null(
        strstr(program_succeeds(program, "render" SMALL "-- '-marée 100%s.yaml'"), "-marée 100%s.png"));
    program_succeeds(program, "render ocean --set height=0.5 -o '-ü %d.png'" SMALL);
    assert_true(same_pixels(program, "-marée 100%s.png", "-ü %d.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(bad_input_gets_one_line_and_loses_nothing),
        PROGRAM_TEST(no_output_replaces_an_input),
        PROGRAM_TEST(printed_words_survive_a_shell),
        PROGRAM_TEST(a_setting_without_effect_gets_one_remark),
        PROGRAM_TEST(work_that_tells_no_share_shows_progress_and_stops),
        PROGRAM_TEST(help_and_version_are_printed),
        PROGRAM_TEST(a_full_disk_is_a_failure),
        PROGRAM_TEST(scenes_and_their_parameters_are_listed),
        PROGRAM_TEST(the_wave_table_has_the_shaders_lengths),
        PROGRAM_TEST(the_metal_table_leaves_the_sliders_to_the_shader),
        PROGRAM_TEST(a_render_repeats_and_names_its_device),
        PROGRAM_TEST(an_image_renders_again),
        PROGRAM_TEST(odd_paths_work_in_the_c_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
