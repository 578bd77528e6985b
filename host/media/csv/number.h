// Numbers in cells, in any locale, and several times faster than strtod and printf.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct CsvNumber {
    double value;
    char mark;           // its decimal point or comma, or 0
    bool may_be_grouped; // as in 1,234, the mark could instead set off thousands
} CsvNumber;

// Takes a sign, digits, one point or comma, and an exponent, or thousands set off beyond doubt, as in
// 1.234,5. Rounds as strtod does.
bool csv_number_parse(const char *text, CsvNumber *number);

enum { CSV_FIXED_DECIMALS = 7, CSV_NUMBER_SIZE = 40 };

// Writes CSV_FIXED_DECIMALS decimals, without a NUL, and returns the length. From 1e8 up, as the next does.
size_t csv_number_format_fixed(char text[CSV_NUMBER_SIZE], double value);

// Writes as many digits as read back exactly, with a NUL, and returns the length.
size_t csv_number_format_exact(char text[CSV_NUMBER_SIZE], double value);
