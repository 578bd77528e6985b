// The CSV reader and writer.
#include "media/csv/digits.h"
#include "media/csv/number.h"
#include "media/csv/reader.h"
#include "media/csv/writer.h"
#include "support/near.h"
#include "support/program.h"
#include "text.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

// The table's x and z, written out again, or else the message that refuses it.
static char *read_back(const Program *program, const char *contents) {
    program_write(program, "t.csv", contents);
    g_autofree char *path = program_path(program, "t.csv");
    trc_error error;
    g_autoptr(CsvReader) reader = csv_reader_open(path, (const char *const[]){"x,z", NULL}, &error);
    int x, z;
    if (!reader || !csv_reader_find(reader, "x", &x, &error) || !csv_reader_find(reader, "z", &z, &error))
        return g_strdup(error.message);
    g_autoptr(GString) table = g_string_new(NULL);
    CsvStep step;
    double at_x, at_z;
    while ((step = csv_reader_next(reader, &error)) == CSV_STEP_ROW &&
           csv_reader_number(reader, x, -1e7, 1e7, &at_x, &error) &&
           csv_reader_number(reader, z, -1e7, 1e7, &at_z, &error)) {
        csv_add_number(table, at_x);
        csv_add_number(table, at_z);
        csv_end_row(table);
    }
    return g_strdup(step == CSV_STEP_END ? table->str : error.message);
}

static void every_saved_form_reads_alike(void **state) {
    static const char *const FORMS[] = {
        "x,z\n1.125,-2.5\n3,4\n",
        "x,z\n1.125,-2.5\n3,4",
        "\xEF\xBB\xBFx,z\r\n1.125,-2.5\r\n3,4\r\n",
        "x,z\r1.125,-2.5\r3,4\r",
        "x;z\n1,125;-2,5\n3;4\n",
        "sep=;\nx;z\n1.125;-2.5\n3;4\n",
        "x\tz\n1,125\t-2,5\n3\t4\n",
        "\"x\",\"z\"\n\"1,125\",\"-2,5\"\n\" 3 \",\"4\"\n",
        "# X , Z \n 1125e-3 , \u22122.5\n+3.,4.0,\n",
        "note,Z,X\n\"two\nlines, \"\"quoted\"\"\",-2.5,1.125\n,4,3\n",
        "n,x,z\nSumatra,1.125,-2.5\nmean sea level,3,4\n",
        "Buoys, 2026\n\n,\nx,z\n\n1.125,-2.5\n , \n3,4\n\n\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(FORMS); i++) {
        g_autofree char *table = read_back(*state, FORMS[i]);
        assert_string_equal(table, "1.125,-2.5\n3,4\n");
    }
}

static void thousands_are_read_where_they_are_certain(void **state) {
    g_autofree char *table = read_back(*state, "x;z\n-1.234,5;1 234,5\n1.234.567;1'234\n");
    assert_string_equal(table, "-1234.5,1234.5\n1234567,1234\n");
}

static void doubtful_tables_are_refused_by_line(void **state) {
    static const char *const CASES[][2] = {
        {"", "is empty"},
        {"1,2\nx,z\n3,4\n", "line 1: numbers come before any header"},
        {"title\nx,y\n1,2\n", "line 2: no column is named z"},
        {"x (m),z (m)\n1,2\n", "line 1: no column is named x"},
        {"x,z,X\n1,2,3\n", "line 1, column 3 (x): column 1 has the same name"},
        {"x,z\r\n\r\n1,5,2,5\r\n", "line 3: 4 cells under a header of 2"},
        {"x,z\n1\n", "line 2, column 2 (z): the cell is empty"},
        {"x,z,n\n1,2,\"a\nb\"\nnan,2,c\n", "line 4, column 1 (x): 'nan' is not a number"},
        {"x,z\n0x10,2\n", "not a number"},
        {"x,z\n1.5e,2\n", "not a number"},
        {"x,z\n--1,2\n", "not a number"},
        {"x,z\n.,2\n", "not a number"},
        {"n,x,z\na,1,2\nTotal,1,2\n", "line 3, column 1 (n): 'Total' marks a summary"},
        {"x,z,n\n1,2,a\n1,2,Grand TOTAL:\n", "line 3, column 3 (n): 'Grand TOTAL:' marks a summary"},
        {"n,x,z\na,1,2\na Average,1,2\nb,3,4\n", "marks a summary"},
        {"x,z\n1e,2\n", "not a number"},
        {"x;z\n12.34,5;2\n", "not a number"},
        {"x,z\n1e999,2\n", "out of range"},
        {"x;z\n1;2\n1.234;2\n", "line 3, column 1 (x): in '1.234', '.' may mark decimals or thousands"},
        {"x,z\n\"1,234\",2\n", "decimals or thousands"},
        {"x;z\n1.234;2,5\n", "use one decimal mark"},
        {"x,z,n\n1,2,\"open\n3,4,b\n", "line 2: a quote is opened and not closed"},
        {"x,z,n\n1,2,\"a\" b\n3,4,\"c\"\n", "line 2: a quote is out of place"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *message = read_back(*state, CASES[i][0]);
        if (!strstr(message, CASES[i][1]))
            fail_msg("expected \"%s\", got \"%s\"", CASES[i][1], message);
    }
    g_autoptr(GString) titled = g_string_new("x,z\n1,2\n");
    for (int i = 0; i < 1000; i++)
        g_string_prepend(titled, "title\n");
    g_autofree char *too_late = read_back(*state, titled->str);
    assert_non_null(strstr(too_late, "no header in its first 1000 lines"));
    g_autofree char *endless = g_strnfill(CSV_MAX_ROW_BYTES + 1, 'x');
    g_autofree char *message = read_back(*state, endless);
    assert_non_null(strstr(message, "line 1: the row is longer than 1 MiB"));
    g_autofree char *later = g_strconcat("x,z\n", endless, NULL);
    g_autofree char *later_message = read_back(*state, later);
    assert_non_null(strstr(later_message, "line 2: the row is longer than 1 MiB"));
}

// Over these lengths of title, each byte of a row comes last in a block that is read.
static void a_row_may_straddle_two_blocks(void **state) {
    for (gsize title = (1 << 16) - 40; title <= 1 << 16; title++) {
        g_autofree char *filler = g_strnfill(title, 't');
        g_autofree char *text = g_strconcat(filler, "\r\nx,z,n\r\n1.5,2,\"a\r\nb\"\r\n3,four\r\n", NULL);
        g_autofree char *message = read_back(*state, text);
        assert_non_null(strstr(message, "line 5, column 2 (z): 'four'"));
    }
}

static void fast_numbers_agree_with_the_c_library(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 50000; i++) {
        double value = g_rand_double_range(random, -1, 1) * pow(10, g_rand_int_range(random, -8, 11));
        char text[CSV_FIXED_SIZE + 1];
        *csv_format_fixed(text, value) = '\0';
        CsvNumber number;
        assert_true(csv_number_parse(text, &number));
        assert_near(number.value, g_ascii_strtod(text, NULL), 0);
        assert_near(number.value, value, 1e-7);
        assert_true(csv_number_parse(number_text(value).text, &number));
        assert_near(number.value, value, 0);
    }
}

static void json_s_numbers_are_reals_of_15_digits(void **state G_GNUC_UNUSED) {
    const double values[] = {0, -3, 1.0 / 3, 1e-4, -2.5e-7, 1e-10, 1e15, -1.23456789012345678e-300};
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        char text[CSV_FIXED_SIZE];
        g_string_append_c(g_string_append_len(all, text, json_format_real(text, values[i]) - text), ' ');
    }
    assert_string_equal(all->str,
                        "0.0 -3.0 0.333333333333333 0.0001 -2.5e-7 1e-10 1e15 -1.23456789012346e-300 ");
}

static void text_stays_text_in_a_spreadsheet(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) table = g_string_new(NULL);
    csv_add_fixed(table, (const double[]){-1e-9, 9.99999999, -0.5}, 3);
    csv_add_header(table, (const char *const[]){"=1+1", "a,\"b\"", ""}, 3);
    assert_string_equal(table->str, "0.0000000,10.0000000,-0.5000000,'=1+1,\"a,\"\"b\"\"\",\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(every_saved_form_reads_alike),
        PROGRAM_TEST(thousands_are_read_where_they_are_certain),
        PROGRAM_TEST(doubtful_tables_are_refused_by_line),
        PROGRAM_TEST(a_row_may_straddle_two_blocks),
        cmocka_unit_test(fast_numbers_agree_with_the_c_library),
        cmocka_unit_test(json_s_numbers_are_reals_of_15_digits),
        cmocka_unit_test(text_stays_text_in_a_spreadsheet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
