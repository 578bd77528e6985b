#include "support/program.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

#define NAME "<script>`touch x`'&"

static void write_run(Program *program, const char *name, int ms) {
    g_autofree char *table = g_strdup_printf(
        "device,width,height,waves,grid,ms\n" NAME ",64,36,8,96,1\n" NAME ",64,36,8,192,%d\n", ms);
    g_autofree char *line = g_strdup_printf("bench '<b>.yaml' --import a.csv -o %s", name);
    program_write(program, "a.csv", table);
    program_write(program, "<b>.yaml", "base: ocean\n");
    program_succeeds(program, line);
}

static void a_slowdown_and_a_cut_file_are_caught(void **state) {
    Program *program = *state;
    write_run(program, "a.json", 2);
    write_run(program, "b.json", 3);
    assert_non_null(strstr(program_succeeds(program, "report a.json --baseline b.json"), "1 faster, 1 same"));
    assert_int_equal(program_run(program, "report b.json --baseline a.json"), 1);
    assert_non_null(strstr(program->out, "1 same, 1 slower"));
    program_write(program, "cut.json", "{\"context\": {\"format_version\": 1}, \"benchmarks\": [");
    program_refuses(program, "report cut.json", "cut short");
}

static void names_stay_text(void **state) {
    Program *program = *state;
    g_autofree char *gnuplot = g_find_program_in_path("gnuplot");
    if (!gnuplot)
        skip();
    write_run(program, "a.json", 2);
    const unsigned files = program_file_count(program);
    program_succeeds(program, "report a.json");
    assert_int_equal(program_file_count(program), files + 1);
    g_autoptr(GBytes) bytes = program_read(program, "report.html");
    g_autofree char *page = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    assert_null(strstr(page, "<script>"));
    assert_null(strstr(page, "<b>"));
    assert_non_null(strstr(strstr(page, "<svg"), "&lt;script&gt;`touch x`"));
    assert_non_null(strstr(program_succeeds(program, "report a.json -o -"), "\\<script\\>"));
}

static void add_case(GString *cases, const char *id, int grid, int us, int psnr) {
    g_string_append_printf(
        cases,
        "%s{\"name\": \"%s %d\", \"workload\": \"frame\", \"method\": \"%s\", \"scene\": \"ocean\", "
        "\"width\": 64, \"height\": 36, \"waves\": 8, \"samples\": 1, \"grid\": %d, \"device\": \"GPU\", "
        "\"device_id\": \"%s\", \"median_time\": %d, \"p99_time\": %d, \"flip\": 0.001, \"psnr\": %d}",
        cases->len ? ", " : "", id, grid, grid ? "grid" : "march", grid, id, us, us, psnr);
}

static void crossings_are_found_within_one_api(void **state) {
    g_autoptr(GString) cases = g_string_new(NULL);
    add_case(cases, "cuda:0", 0, 20, 99);
    add_case(cases, "cuda:0", 100, 10, 54);
    add_case(cases, "cuda:0", 400, 40, 55);
    add_case(cases, "cuda:0", 800, 80, 60);
    add_case(cases, "opencl:0", 0, 30, 99);
    g_string_append(g_string_prepend(cases, "{\"context\": {\"format_version\": 1}, \"benchmarks\": ["),
                    "]}");
    program_write(*state, "a.json", cases->str);
    const char *page = program_succeeds(*state, "report a.json -o -");
    assert_non_null(strstr(page, "| grid | about 200 | 400, at 2.00× march's time |"));
    assert_non_null(strstr(page, "## GPU by OpenCL\n"));
    assert_non_null(strstr(program_succeeds(*state, "tune --from a.json --method march"), "p99 20.0 µs"));
    assert_non_null(
        strstr(program_succeeds(*state, "tune --from a.json --method march --device opencl"), "p99 30.0 µs"));
}

int main(void) {
    const struct CMUnitTest tests[] = {PROGRAM_TEST(a_slowdown_and_a_cut_file_are_caught),
                                       PROGRAM_TEST(names_stay_text),
                                       PROGRAM_TEST(crossings_are_found_within_one_api)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
