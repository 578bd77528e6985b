// Numbers in cells, in any locale.
#pragma once

#include <stdbool.h>

typedef struct CsvNumber {
    double value;
    char mark;           // its decimal point or comma, or 0
    bool may_be_grouped; // as in 1,234, the mark could instead set off thousands
} CsvNumber;

// Takes a sign, digits, one point or comma, and an exponent, or thousands set off beyond doubt, as in
// 1.234,5.
bool csv_number_parse(const char *text, CsvNumber *number);
