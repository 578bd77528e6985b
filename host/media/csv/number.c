#include "media/csv/number.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

static const char TYPESET_MINUS[] = "\xE2\x88\x92";
static const double POWERS_OF_TEN[DBL_DIG + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

// Appends the digits at `*text` to `digits`, which may wrap, and returns how many there were.
static size_t take_digits(const char **text, uint64_t *digits) {
    size_t count = 0;
    for (; g_ascii_isdigit(**text); ++*text, count++)
        *digits = *digits * 10 + (uint64_t)(**text - '0');
    return count;
}

static bool parse_by_strtod(const char *text, char mark, double *value) {
    g_autofree char *pointed = mark == ',' ? g_strdelimit(g_strdup(text), ",", '.') : NULL;
    char *end = NULL;
    *value = g_ascii_strtod(pointed ? pointed : text, &end);
    return !*end;
}

static bool parse_ungrouped(const char *text, CsvNumber *number) {
    bool typeset = strncmp(text, TYPESET_MINUS, strlen(TYPESET_MINUS)) == 0;
    bool negative = typeset || *text == '-';
    text += typeset ? strlen(TYPESET_MINUS) : negative || *text == '+';

    const char *rest = text;
    uint64_t digits = 0;
    size_t whole = take_digits(&rest, &digits);
    number->mark = *rest == '.' || *rest == ',' ? *rest++ : '\0';
    size_t decimals = take_digits(&rest, &digits);
    number->may_be_grouped = !*rest && decimals == 3 && whole >= 1 && whole <= 3 && *text != '0';
    if (whole + decimals == 0 || (*rest && g_ascii_tolower(*rest) != 'e'))
        return false;
    if (!*rest && whole + decimals <= DBL_DIG) // both operands are exact, so the quotient is rounded once
        number->value = (double)digits / POWERS_OF_TEN[decimals];
    else if (!parse_by_strtod(text, number->mark, &number->value))
        return false;
    if (negative)
        number->value = -number->value;
    return true;
}

// Thousands set off by a comma, point, apostrophe or space (plain, no-break or narrow).
static char *remove_grouping(const char *text) {
    g_autoptr(GRegex) grouped =
        g_regex_new("^(?:[-+]|\xE2\x88\x92)?[1-9]\\d{0,2}([,.' "
                    "]|\xC2\xA0|\xE2\x80\xAF)\\d{3}(?:\\1\\d{3})*(?:(?!\\1)[.,]\\d+)?$",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(grouped, text, 0, &match))
        return NULL;
    g_autofree char *separator = g_match_info_fetch(match, 1);
    g_auto(GStrv) groups = g_strsplit(text, separator, -1);
    return g_strjoinv("", groups);
}

bool csv_number_parse(const char *text, CsvNumber *number) {
    if (parse_ungrouped(text, number))
        return true;
    g_autofree char *ungrouped = remove_grouping(text);
    return ungrouped && parse_ungrouped(ungrouped, number);
}

static void write_digits(char *text, size_t count, uint32_t digits) {
    for (; count; digits /= 10)
        text[--count] = (char)('0' + digits % 10);
}

size_t csv_number_format_fixed(char text[CSV_NUMBER_SIZE], double value) {
    if (!(fabs(value) < 1e8))
        return csv_number_format_exact(text, value);
    const uint32_t scale = (uint32_t)POWERS_OF_TEN[CSV_FIXED_DECIMALS];
    uint64_t scaled = (uint64_t)llrint(fabs(value) * scale);
    uint32_t whole = (uint32_t)(scaled / scale);
    size_t whole_digits = 1;
    for (uint32_t bound = 10; whole >= bound; bound *= 10)
        whole_digits++;
    text[0] = '-';
    size_t length = value < 0 && scaled;
    write_digits(text + length, whole_digits, whole);
    length += whole_digits;
    text[length++] = '.';
    write_digits(text + length, CSV_FIXED_DECIMALS, (uint32_t)(scaled % scale));
    return length + CSV_FIXED_DECIMALS;
}

size_t csv_number_format_exact(char text[CSV_NUMBER_SIZE], double value) {
    if (g_ascii_strtod(g_ascii_formatd(text, CSV_NUMBER_SIZE, "%.15g", value), NULL) != value)
        g_ascii_dtostr(text, CSV_NUMBER_SIZE, value);
    return strlen(text);
}
