// trochoid probe, through the real program.
#include "media/csv/reader.h"
#include "support/near.h"
#include "support/program_json.h"

#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static const char CLEAN[] = "x,z,time\n1.5,-2.25,3\n1000,0.125,47.5\n";

static double cell(CsvReader *reader, const char *name) {
    int column = CSV_NO_COLUMN;
    double value = NAN;
    assert_true(csv_reader_find(reader, name, &column, NULL));
    assert_true(csv_reader_number(reader, column, -1e9, 1e9, &value, NULL));
    return value;
}

static void the_reference_points_come_back(void **state) {
    static const char *const NAMES[] = {"rest_x", "rest_z", "time", "x",  "y",
                                        "z",      "nx",     "ny",   "nz", "squeeze"};
    static const char *const HEADERS[] = {"rest_x,rest_z,time", NULL};
    Program *program = *state;
    g_autofree char *reference = NULL;
    assert_true(g_file_get_contents("tests/reference/ocean-probe.csv", &reference, NULL, NULL));
    program_write(program, "in.csv", reference);
    program_succeeds(program, "probe ocean in.csv --as-drawn -o out.csv");
    assert_non_null(strstr(program->err, "--from world"));
    g_autofree char *path = program_path(program, "out.csv");
    g_autoptr(CsvReader) expected = csv_reader_open("tests/reference/ocean-probe.csv", HEADERS, NULL);
    g_autoptr(CsvReader) got = csv_reader_open(path, HEADERS, NULL);
    int rows = 0;
    for (; csv_reader_next(got, NULL) == CSV_STEP_ROW; rows++) {
        assert_int_equal(csv_reader_next(expected, NULL), CSV_STEP_ROW);
        for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
            assert_near(cell(got, NAMES[i]), cell(expected, NAMES[i]), 1e-4);
    }
    assert_int_equal(rows, 200);
}

static void a_spreadsheets_table_gives_the_clean_result(void **state) {
    Program *program = *state;
    program_write(program, "-bouée 5%.csv",
                  "\xEF\xBB\xBF"
                  "Buoys;;;\r\n;;;\r\nTime;Name;\"Z\";X\r\n3;\"a;b\";-2,25;1,5\r\n\r\n47,5;c;0,125;1000\r\n");
    g_autofree char *from_file = g_strdup(program_succeeds(program, "probe ocean -- '-bouée 5%.csv'"));
    assert_true(g_str_has_prefix(from_file, "rest_x,rest_z,time,x,y,z,nx,ny,nz,squeeze,vx,vy,vz\n"));
    program->input = CLEAN;
    assert_string_equal(program_succeeds(program, "probe ocean"), from_file);
}

static void json_holds_the_points_asked_for(void **state) {
    Program *program = *state;
    program->input = CLEAN;
    json_t *rows = run_for_json(program, "probe ocean - --json");
    assert_int_equal(json_array_size(rows), 2);
    double x = NAN, z = NAN, time = NAN, rise = NAN;
    assert_int_equal(
        json_unpack(json_array_get(rows, 0), "{sf sf sf sf}", "x", &x, "z", &z, "time", &time, "vy", &rise),
        0);
    json_decref(rows);
    assert_near(x, 1.5, 1e-4);
    assert_near(z, -2.25, 1e-4);
    assert_true(time == 3 && fabs(rise) > 0);
}

static double height_30_m_out(Program *program, const char *options) {
    program_write(program, "tank.yaml", "wave_list: [{length: 2, amplitude: 0.1}]\n");
    program->input = "rest_x,rest_z,time\n0,31.5,0\n";
    g_autofree char *line = g_strconcat("probe tank.yaml --json ", options, NULL);
    json_t *rows = run_for_json(program, line);
    double height = json_number_value(json_object_get(json_array_get(rows, 0), "y"));
    json_decref(rows);
    return height;
}

static void only_the_drawn_water_fades_and_is_filtered(void **state) {
    assert_near(height_30_m_out(*state, ""), 0.1, 1e-5);
    assert_near(height_30_m_out(*state, "--as-drawn"), 0, 0);
    assert_near(height_30_m_out(*state, "--as-drawn --set fade=off --set filter=on"), 0.1, 1e-5);
    assert_near(height_30_m_out(*state, "--as-drawn --set fade=off --set filter=on --size 64x36"), 0, 0);
    program_refuses(*state, "probe ocean --size 64x36", "--as-drawn");
}

static void folded_water_is_probed_only_at_rest_points(void **state) {
    Program *program = *state;
    // Each wave pinches by 2 pi / 10, and both along one heading: 1 / 1.257 of that fits.
    program_write(program, "folds.yaml",
                  "choppy: 1\nwave_list: [{length: 10, amplitude: 1}, {length: 5, amplitude: 0.5}]\n");
    program_write(program, "world.csv", CLEAN);
    program_write(program, "rest.csv", "rest_x,rest_z,time\n1,2,3\n");
    program_refuses(program, "probe folds.yaml world.csv", "set choppy=0.79 or less");
    program_refuses(program, "probe folds.yaml world.csv --as-drawn", "set choppy=0.79 or less");
    program_succeeds(program, "probe folds.yaml world.csv --set choppy=0.79");
    program_succeeds(program, "probe folds.yaml rest.csv");
}

static void neither_a_header_nor_a_total_is_a_point(void **state) {
    Program *program = *state;
    program->input = "x,z,time\n";
    assert_string_equal(program_succeeds(program, "probe ocean"),
                        "rest_x,rest_z,time,x,y,z,nx,ny,nz,squeeze,vx,vy,vz\n");
    program->input = "buoy,x,z,time\na,1,2,3\nTotal,1,2,3\n";
    program_refuses(program, "probe ocean", "line 3, column 1 (buoy): 'Total'");
}

// The input stays open until the answer has come.
static void a_point_down_a_pipe_is_answered_at_once(void **state) {
    assert_string_equal(
        program_shell(*state,
                      "mkfifo in out; trochoid probe ocean <in >out & exec 3>in 4<out; "
                      "printf 'x,z,time\\r\\n1,2,3\\r\\n' >&3; head -n 2 <&4 | cut -d, -f3; exec 3>&-; wait"),
        "time\n3.0000000\n");
}

static void a_late_error_leaves_the_earlier_file(void **state) {
    Program *program = *state;
    g_autoptr(GString) table = g_string_new("x,z,time\n");
    for (int i = 0; i < 40000; i++) // more than a batch
        g_string_append(table, "1,2,3\n");
    program_write(program, "in.csv", g_string_append(table, "1,two,3\n")->str);
    program_write(program, "out.csv", "earlier");
    program_write(program, "copy", "earlier");
    program_refuses(program, "probe ocean in.csv -o out.csv", "in.csv, line 40002, column 2 (z)");
    program_refuses(program, "probe ocean in.csv -o in.csv", "replace the input");
    program_shell(program, "! trochoid probe ocean -o in.csv <in.csv");
    assert_non_null(strstr(program->err, "would replace the input"));
    program_refuses(program, "probe ocean in.csv --from rest", "rest_x");
    program_refuses(program, "probe ocean absent.csv", "absent.csv");
    assert_true(program_files_equal(program, "out.csv", "copy"));
    assert_int_equal(program_file_count(program), 3);
}

static void an_interrupt_leaves_no_file(void **state) {
    Program *program = *state;
    GSubprocess *process = program_start(program, "probe ocean -o out.csv");
    while (program_file_count(program) == 0 && g_subprocess_get_identifier(process))
        g_usleep(1000);
    g_subprocess_send_signal(process, SIGTERM);
    assert_true(g_subprocess_wait(process, NULL, NULL));
    assert_int_equal(program_finish(program, process), 128 + SIGTERM);
    assert_string_equal(program->err, "trochoid: interrupted\n");
    assert_int_equal(program_file_count(program), 0);
}

// Few machines have such a locale installed, so the test compiles one.
static bool enter_decimal_comma_locale(Program *program) {
    program_write(program, "comma.def",
                  "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    char *compile[] = {"localedef", "-c", "-i", "./comma.def", "./comma", NULL};
    g_spawn_sync(program->folder, compile, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                 NULL, NULL, NULL, NULL);
    g_setenv("LOCPATH", program->folder, TRUE);
    bool works = setlocale(LC_NUMERIC, "comma") && *localeconv()->decimal_point == ',';
    setlocale(LC_NUMERIC, "C");
    g_unsetenv("LOCPATH");
    g_subprocess_launcher_setenv(program->launcher, "LOCPATH", program->folder, TRUE);
    g_subprocess_launcher_setenv(program->launcher, "LC_NUMERIC", "comma", TRUE);
    g_subprocess_launcher_setenv(program->launcher, "LANG", "C", TRUE);
    g_subprocess_launcher_unsetenv(program->launcher, "LC_ALL");
    return works;
}

static void a_decimal_comma_locale_changes_nothing(void **state) {
    Program *program = *state;
    program_write(program, "in.csv", CLEAN);
    program_succeeds(program, "probe ocean in.csv --set height=1.5 -o points");
    program_succeeds(program, "waves ocean --set height=1.5 --json -o waves");
    if (!enter_decimal_comma_locale(program))
        skip();
    program_succeeds(program, "probe ocean in.csv --set height=1.5 -o comma-points");
    program_succeeds(program, "waves ocean --set height=1.5 --json -o comma-waves");
    assert_true(program_files_equal(program, "points", "comma-points"));
    assert_true(program_files_equal(program, "waves", "comma-waves"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(the_reference_points_come_back),
        PROGRAM_TEST(a_spreadsheets_table_gives_the_clean_result),
        PROGRAM_TEST(json_holds_the_points_asked_for),
        PROGRAM_TEST(only_the_drawn_water_fades_and_is_filtered),
        PROGRAM_TEST(folded_water_is_probed_only_at_rest_points),
        PROGRAM_TEST(neither_a_header_nor_a_total_is_a_point),
        PROGRAM_TEST(a_point_down_a_pipe_is_answered_at_once),
        PROGRAM_TEST(a_late_error_leaves_the_earlier_file),
        PROGRAM_TEST(an_interrupt_leaves_no_file),
        PROGRAM_TEST(a_decimal_comma_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
