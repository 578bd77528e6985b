// Each cell is followed by a comma, and the row's last becomes its line ending.
#include "media/csv/writer.h"

#include "media/csv/digits.h"
#include "text.h"

#include <csv.h>
#include <string.h>

void csv_add_text(GString *table, const char *text) {
    g_autofree char *cell = g_strconcat(*text && strchr("=+-@\t\r", *text) ? "'" : "", text, NULL);
    if (strpbrk(cell, ",;\t\"\r\n")) {
        size_t start = table->len;
        size_t size = csv_write(NULL, 0, cell, strlen(cell));
        g_string_set_size(table, start + size);
        csv_write(table->str + start, size, cell, strlen(cell));
    } else {
        g_string_append(table, cell);
    }
    g_string_append_c(table, ',');
}

void csv_add_number(GString *table, double value) {
    g_string_append_printf(table, "%s,", number_text(value).text);
}

void csv_add_fixed(GString *table, const double *values, size_t count) {
    size_t length = table->len;
    char *end = g_string_set_size(table, length + count * (CSV_FIXED_SIZE + 1))->str + length;
    for (size_t i = 0; i < count; i++) {
        end = csv_format_fixed(end, values[i]);
        *end++ = ',';
    }
    g_string_truncate(table, (size_t)(end - table->str));
}

void csv_end_row(GString *table) {
    table->str[table->len - 1] = '\n';
}

void csv_add_header(GString *table, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        csv_add_text(table, names[i]);
    csv_end_row(table);
}
