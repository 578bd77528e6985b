// Builds CSV in a GString: commas, decimal points and LF, in any locale. Add cells, then end the row.
#pragma once

#include <glib.h>

// Quoted where need be. Text that a spreadsheet would run as a formula gets a leading apostrophe.
void csv_add_text(GString *table, const char *text);

// As many digits as read back exactly.
void csv_add_number(GString *table, double value);

// `count` cells with seven decimals each: the fast way.
void csv_add_fixed(GString *table, const double *values, size_t count);

// A row has at least one cell.
void csv_end_row(GString *table);

// A whole row of text.
void csv_add_header(GString *table, const char *const *names, size_t count);
