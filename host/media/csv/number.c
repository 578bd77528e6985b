#include "media/csv/number.h"

#include <glib.h>
#include <string.h>

static const char TYPESET_MINUS[] = "\xE2\x88\x92";

static bool parse_ungrouped(const char *text, CsvNumber *number) {
    bool typeset = g_str_has_prefix(text, TYPESET_MINUS), negative = typeset || *text == '-';
    text += typeset ? strlen(TYPESET_MINUS) : negative || *text == '+';
    size_t whole = strspn(text, G_CSET_DIGITS), length = strlen(text);
    number->mark = text[whole] == '.' || text[whole] == ',' ? text[whole] : '\0';
    // strtod would also take a second sign, spaces, "nan" and hexadecimal.
    if (!(whole || number->mark) || g_ascii_tolower(text[whole]) == 'x')
        return false;
    number->may_be_grouped = whole >= 1 && whole <= 3 && *text != '0' && length == whole + 4 &&
                             strspn(text + whole + 1, G_CSET_DIGITS) == 3;
    g_autofree char *pointed = number->mark == ',' ? g_strdelimit(g_strdup(text), ",", '.') : NULL;
    char *end = NULL;
    number->value = g_ascii_strtod(pointed ? pointed : text, &end) * (negative ? -1 : 1);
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
    if (parse_ungrouped(text, number))
        return true;
    g_autofree char *ungrouped = remove_grouping(text);
    return ungrouped && parse_ungrouped(ungrouped, number);
}
