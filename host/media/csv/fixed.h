// Seven decimals, in any locale, and many times faster than printf.
#pragma once

#include <glib.h>

G_BEGIN_DECLS

enum { CSV_FIXED_SIZE = 32 };

// Writes at most CSV_FIXED_SIZE bytes, without a NUL, and returns their end. From 1e8 up it is number_text.
char *csv_format_fixed(char *text, double value);

G_END_DECLS
