// Each stated limit, through the real program and under caps on memory and processor time.
#include "support/devices.h"
#include "support/faults.h"

#include <png.h>
#include <sys/resource.h>

static const Caps REFUSAL = {.seconds = 1, .megabytes = 128};
enum { SCENE_BYTES = 1 << 20 };

static void write_repeats(Program *program, const char *name, const char *start, const char *part,
                          size_t size) {
    g_autoptr(GString) text = g_string_new(start);
    while (text->len < size)
        g_string_append(text, part);
    program_write(program, name, g_string_truncate(text, size)->str);
}

static void write_bomb(Program *program) {
    g_autoptr(GString) bomb = g_string_new("fan: [&a0 [1, 1]");
    for (int i = 0; i < 100; i++)
        g_string_append_printf(bomb, ", &a%d [*a%d, *a%d, *a%d, *a%d, *a%d]", i + 1, i, i, i, i, i);
    program_write(program, "bomb.yaml", g_string_append(bomb, "]\n")->str);
}

static void numbers_past_a_limit_are_refused(void **state) {
    static const char *const COMMANDS[] = {"render ocean", "film ocean -o a.y4m", "bench ocean",
                                           "compare ocean", "profile ocean"};
    static const char *const CASES[][2] = {
        {"--size 32769x1", "32768"},      {"--size 1x32769", "32768"},        {"--size 0x1", "32768"},
        {"--size 4294967297x1", "32768"}, {"--waves 4097", "4096"},           {"--waves 0", "4096"},
        {"--set grid=16385", "16384"},    {"--samples 16777217", "16777216"},
    };
    Program *program = *state;
    use_stand_in_gpu(program); // bench lists the devices first, and real drivers take memory of their own
    set_caps(program, (Caps){.seconds = REFUSAL.seconds, .megabytes = 1024});
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(CASES); j++) {
            g_autofree char *line = g_strjoin(" ", COMMANDS[i], CASES[j][0], NULL);
            program_refuses(program, line, CASES[j][1]);
        }
    program_refuses(program, "render ocean --time -10000001", "10000000");
    program_refuses(program, "sound ocean --start 10000001", "10000000");
    program_write(program, "late.csv", "x,z,time\n0,0,10000001\n");
    program_refuses(program, "probe ocean late.csv -o out.csv", "10000000");
}

static void scene_files_past_a_limit_are_refused(void **state) {
    static const char *const CASES[][2] = {
        {"render large.yaml", "1 MiB"},     {"render /dev/zero", "1 MiB"},
        {"render deep.yaml", "16 levels"},  {"render deeper.yaml", "16 levels"},
        {"render bomb.yaml", "aliases"},    {"render itself.yaml", "aliases"},
        {"render anchors.yaml", "anchors"}, {"render keys.yaml", "also set"},
        {"render a.yaml", "cycle"},         {"render 17", "16 base links"},
        {"render list.yaml", "4096"},
    };
    Program *program = *state;
    write_repeats(program, "full.yaml", "height: 1\n", "# padding\n", SCENE_BYTES);
    write_repeats(program, "large.yaml", "height: 1\n", "# padding\n", SCENE_BYTES + 1);
    program_write(program, "nested.yaml", "height: [[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]\n");
    program_write(program, "deep.yaml", "height: [[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]\n");
    write_repeats(program, "deeper.yaml", "height: ", "[", SCENE_BYTES);
    write_bomb(program);
    program_write(program, "itself.yaml", "camera: &a {eye: *a}\n");
    write_repeats(program, "anchors.yaml", "fan:\n", "- &a 1\n", SCENE_BYTES);
    write_repeats(program, "keys.yaml", "", "wind: 1\n", SCENE_BYTES);
    write_repeats(program, "list.yaml", "wave_list:     \n", "- {length: 9, amplitude: 0.001}\n",
                  16 + 32 * 4097);
    program_write(program, "a.yaml", "base: b.yaml\n");
    program_write(program, "b.yaml", "base: ./a.yaml\n");
    program_shell(program, "echo base: sine >1; for i in $(seq 2 17); do echo base: $((i - 1)) >$i; done");
    set_caps(program, REFUSAL);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        program_refuses(program, CASES[i][0], CASES[i][1]);
    program_succeeds(program, "waves full.yaml");
    program_succeeds(program, "waves nested.yaml");
    program_succeeds(program, "waves 16");
}

// A header, and a few bytes where the pixels should be.
static void write_hollow_png(Program *program, const char *name, unsigned side) {
    g_autofree char *path = program_path(program, name);
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_user_limits(png, side, side);
    png_set_IHDR(png, info, side, side, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, 0, 0);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", (png_const_bytep) "x\1", 2);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
}

static void a_png_that_claims_to_be_enormous_is_refused(void **state) {
    static const unsigned SIDES[] = {32768, 32769, 1000000, 200000000};
    set_caps(*state, REFUSAL);
    for (size_t i = 0; i < G_N_ELEMENTS(SIDES); i++) {
        write_hollow_png(*state, "huge.png", SIDES[i]);
        program_refuses(*state, "render huge.png", "huge.png");
        program_refuses(*state, "diff huge.png huge.png", "huge.png");
        program_refuses(*state, "compare ocean --with huge.png", "huge.png");
    }
}

// Under a cap the allocation would merely fail, so the peak is looked at.
static void a_png_chunk_that_claims_to_be_enormous_takes_no_memory(void **state) {
    Program *program = *state;
    write_hollow_png(program, "whole.png", 1);
    program_shell(program, "(head -c 33 whole.png; printf '\\177\\377\\377\\377tEXtkey') >huge.png");
    program_refuses(program, "render huge.png", "huge.png");
    program_refuses(program, "diff huge.png huge.png", "huge.png");
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_CHILDREN, &usage), 0);
#ifdef __APPLE__
    usage.ru_maxrss /= 1024;
#endif
    assert_in_range(usage.ru_maxrss, 1, 256 << 10); // KiB
}

static void the_limits_themselves_are_drawn(void **state) {
    set_caps(*state, (Caps){.seconds = 60, .megabytes = 2048});
    program_succeeds(*state, "render ocean --size 32768x1 --time 10000000");
    program_succeeds(*state, "render ocean --size 1x32768 --time -10000000");
    program_succeeds(*state, "render ocean --size 4x4 --waves 4096");
    use_stand_in_gpu(*state); // these would keep a CPU for minutes, so only the host's part is tried
    program_succeeds(*state, "render ocean --size 64x36 --method grid --grid 16384");
    program_succeeds(*state, "render ocean --size 1x1 --method path --samples 16777216");
}

static void a_frame_too_large_for_the_memory_fails_in_one_line(void **state) {
    static const char *const LINES[] = {"render ocean", "render ocean --method path", "film ocean -o a.y4m",
                                        "film ocean -o %d.png", "profile ocean"};
    if (g_getenv("ASAN_OPTIONS"))
        skip();
    use_stand_in_gpu(*state);
    set_caps(*state, (Caps){.seconds = 5, .megabytes = 1024});
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        g_autofree char *line = g_strconcat(LINES[i], " --size 32768x32768", NULL);
        program_fails(*state, line, 1, "memory");
    }
    assert_int_equal(program_file_count(*state), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_png_chunk_that_claims_to_be_enormous_takes_no_memory), // before any larger child
        PROGRAM_TEST(numbers_past_a_limit_are_refused),
        PROGRAM_TEST(scene_files_past_a_limit_are_refused),
        PROGRAM_TEST(a_png_that_claims_to_be_enormous_is_refused),
        PROGRAM_TEST(the_limits_themselves_are_drawn),
        PROGRAM_TEST(a_frame_too_large_for_the_memory_fails_in_one_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
