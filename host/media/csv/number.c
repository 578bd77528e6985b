#include "media/csv/number.h"

#include "media/csv/digits.h"

#include <string.h>

static const char TYPESET_MINUS[] = "\xE2\x88\x92";

static bool parse_ungrouped(const char *text, CsvNumber *number) {
    bool typeset = *text == *TYPESET_MINUS && g_str_has_prefix(text, TYPESET_MINUS),
         negative = typeset || *text == '-';
    text += typeset ? strlen(TYPESET_MINUS) : negative || *text == '+';
    size_t whole = 0;
    while (g_ascii_isdigit(text[whole]))
        whole++;
    number->mark = text[whole] == '.' || text[whole] == ',' ? text[whole] : '\0';
    // strtod would also take a second sign, spaces, "nan" and hexadecimal.
    if (!(whole || number->mark) || text[whole] == 'x' || text[whole] == 'X')
        return false;
    g_autofree char *pointed = number->mark == ',' ? g_strdelimit(g_strdup(text), ",", '.') : NULL;
    const char *start = pointed ? pointed : text, *end = csv_parse_decimal(start, &number->value);
    number->value *= negative ? -1 : 1;
    number->may_be_grouped =
        whole >= 1 && whole <= 3 && *text != '0' && end == start + whole + 4 && !strpbrk(text, "eE");
    return !*end;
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
    *number = (CsvNumber){0};
    if (parse_ungrouped(text, number))
        return true;
    g_autofree char *ungrouped = remove_grouping(text);
    return ungrouped && parse_ungrouped(ungrouped, number);
}
