// A file's lines, ended by LF, CRLF or CR. libcsv counts none, and messages need their numbers.
#pragma once

#include "trochoid/base.h"

enum { CSV_MAX_ROW_BYTES = 1 << 20 };

typedef struct CsvLines {
    char *name; // for messages
    int descriptor;
    char *buffer;
    size_t start, end; // the bytes of `buffer` not yet handed out
    bool after_return; // the last line ended with CR, so an LF may still belong to it
    bool exhausted;
    uint64_t number;           // of the last line handed out, from 1
    uint64_t bytes_read, size; // `size` is 0 for a pipe
} CsvLines;

// `path` NULL or "-" is standard input. Close it even if this fails.
bool csv_lines_open(CsvLines *lines, const char *path, trc_error *error);
void csv_lines_close(CsvLines *lines);

// The line holds until the next call, and its `length` bytes end with one LF. NULL at the end of the file.
bool csv_lines_next(CsvLines *lines, const char **line, size_t *length, trc_error *error);

bool csv_lines_would_wait(const CsvLines *lines);
