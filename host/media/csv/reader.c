#include "media/csv/reader.h"

#include "failure.h"
#include "media/csv/number.h"

#include <csv.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TITLE_LINES = 1000, BLOCK_BYTES = 1 << 16 };
static const char DELIMITERS[] = ",;\t|", BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
static const char TOO_LONG[] = "the row is longer than 1 MiB; close any open quote, and give each row a line";

typedef struct Row {
    GString *text;  // the cells, each ended by a NUL
    GArray *starts; // of guint: where each cell is in `text`; may be longer than `count`
    guint count;
    guint filled;  // cells up to the last that is not empty
    guint summary; // cells up to one that marks the row as a summary, or 0
    bool complete;
} Row;

struct CsvReader {
    char *name; // for messages
    int descriptor;
    off_t size;                  // of a regular file; 0 for a pipe
    char block[BLOCK_BYTES + 1]; // what was read last, and a NUL
    const char *rest;            // of that block
    char last;                   // the byte before it
    uint64_t lines;              // ended so far
    struct csv_parser parser;
    char delimiter;
    GPtrArray *names; // of the columns
    Row row;
    uint64_t row_line;  // where the row began
    char mark;          // the decimal mark of the numbers so far, or 0
    bool mark_is_known; // it cannot be a thousands separator
    trc_error doubt;    // the error to give if that is never known
};

// As in "Total", "Grand total:" and the "Buoy 1 Average" of a spreadsheet's subtotals.
static bool is_summary(const char *cell) {
    static const char *const WORDS[] = {"total", "totals", "subtotal", "sum", "average", "mean", "median"};
    const char *space = strrchr(cell, ' '), *word = space ? space + 1 : cell;
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++) {
        size_t length = strlen(WORDS[i]);
        if (g_ascii_strncasecmp(word, WORDS[i], length) == 0 && strchr(":", word[length]))
            return true;
    }
    return false;
}

static void add_cell(void *bytes, size_t size, void *data) {
    Row *row = data;
    if (row->count == row->starts->len)
        g_array_set_size(row->starts, row->count + 1);
    g_array_index(row->starts, guint, row->count++) = (guint)row->text->len;
    const char *cell = bytes; // libcsv ends it with a NUL, but trims only what is not quoted
    for (; size && g_ascii_isspace(*cell); size--)
        cell++;
    while (size && g_ascii_isspace(cell[size - 1]))
        size--;
    g_string_append_len(row->text, cell, (gssize)size + 1);
    row->text->str[row->text->len - 1] = '\0';
    if (size)
        row->filled = row->count;
    if (size && !g_ascii_isdigit(cell[size - 1]) && is_summary(row->text->str + row->text->len - 1 - size))
        row->summary = row->count;
}

static void end_row(int terminator G_GNUC_UNUSED, void *data) {
    Row *row = data;
    row->complete = true;
}

static void clear_row(Row *row) {
    g_string_truncate(row->text, 0);
    row->count = row->filled = row->summary = 0;
    row->complete = false;
}

static void restart_parser(CsvReader *reader, char delimiter) {
    csv_free(&reader->parser);
    csv_init(&reader->parser, CSV_STRICT | CSV_REPALL_NL | CSV_APPEND_NULL);
    csv_set_delim(&reader->parser, (unsigned char)delimiter);
    reader->delimiter = delimiter;
    clear_row(&reader->row);
}

static bool read_block(CsvReader *reader, trc_error *error) {
    ssize_t count = read(reader->descriptor, reader->block, BLOCK_BYTES);
    if (count < 0)
        return trc_fail(error, TRC_ERROR_IO, "cannot read %s: %s", reader->name, g_strerror(errno));
    reader->block[count] = '\0';
    reader->rest =
        count || strchr("\r\n", reader->last) ? reader->block : "\n"; // the last line may lack its end
    return strlen(reader->block) == (size_t)count ||
           trc_fail(error, TRC_ERROR_INPUT,
                    "%s is not UTF-8 text (it may be UTF-16, or a workbook); save it as \"CSV UTF-8\"",
                    reader->name);
}

// libcsv counts no lines, so it is fed up to the end of one at a time. `length` is 0 at the end of the file.
static bool next_piece(CsvReader *reader, const char **piece, size_t *length, trc_error *error) {
    for (bool ends_crlf = true; ends_crlf;) {
        if (!*reader->rest && !read_block(reader, error))
            return false;
        *piece = reader->rest;
        *length = strcspn(*piece, "\r\n");
        *length += (*piece)[*length] != '\0';
        reader->rest += *length;
        ends_crlf = reader->last == '\r' && **piece == '\n';
        reader->last = *length ? reader->rest[-1] : '\0';
    }
    reader->lines += reader->last == '\r' || reader->last == '\n';
    return true;
}

static bool parse(CsvReader *reader, const char *line, size_t length) {
    return csv_parse(&reader->parser, line, length, add_cell, end_row, &reader->row) == length;
}

const char *csv_reader_text(const CsvReader *reader, int column) {
    const Row *row = &reader->row;
    return column >= 0 && (guint)column < row->count
               ? row->text->str + g_array_index(row->starts, guint, column)
               : "";
}

static bool fail_row(const CsvReader *reader, const char *problem, trc_error *error) {
    return trc_fail(error, TRC_ERROR_INPUT, "%s, line %" PRIu64 ": %s", reader->name, reader->row_line,
                    problem);
}

bool csv_reader_fail(const CsvReader *reader, int column, trc_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (column == CSV_NO_COLUMN)
        return fail_row(reader, problem, error);
    return trc_fail(error, TRC_ERROR_INPUT, "%s, line %" PRIu64 ", column %d (%s): %s", reader->name,
                    reader->row_line, column + 1, (const char *)reader->names->pdata[column], problem);
}

// "Rest X" becomes rest_x. NumPy puts "# " before its header.
static void take_names(CsvReader *reader) {
    g_ptr_array_set_size(reader->names, 0);
    for (guint i = 0; i < reader->row.count; i++) {
        const char *cell = csv_reader_text(reader, (int)i);
        char *name = g_ascii_strdown(cell + (i ? 0 : strspn(cell, "# ")), -1);
        g_ptr_array_add(reader->names, g_strdelimit(name, " -", '_'));
    }
}

static bool holds_only_numbers(const CsvReader *reader) {
    CsvNumber number;
    for (guint i = 0; i < reader->row.filled; i++)
        if (!csv_number_parse(csv_reader_text(reader, (int)i), &number))
            return false;
    return reader->row.filled > 1;
}

// The row that came closest to being the header.
typedef struct Candidate {
    unsigned found;
    uint64_t line;
    char lacks[64];
} Candidate;

static bool has_columns(const CsvReader *reader, const char *header, Candidate *best) {
    g_auto(GStrv) wanted = g_strsplit(header, ",", -1);
    Candidate row = {.line = reader->row_line};
    for (char **name = wanted; *name; name++) {
        if (g_ptr_array_find_with_equal_func(reader->names, *name, g_str_equal, NULL))
            row.found++;
        else if (!row.lacks[0])
            g_strlcpy(row.lacks, *name, sizeof row.lacks);
    }
    if (row.found > best->found || (!best->line && reader->row.filled > 1 && !holds_only_numbers(reader)))
        *best = row;
    return !row.lacks[0];
}

typedef enum LineKind { LINE_TITLE, LINE_DATA, LINE_HEADER } LineKind;

// The delimiter is the one that makes a header of the line.
static LineKind classify_line(CsvReader *reader, const char *line, size_t length, const char *const *headers,
                              Candidate *best) {
    LineKind kind = LINE_TITLE;
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        restart_parser(reader, *delimiter);
        if (!parse(reader, line, length) || !reader->row.complete)
            continue;
        take_names(reader);
        for (const char *const *header = headers; *header; header++)
            if (has_columns(reader, *header, best))
                return LINE_HEADER;
        if (holds_only_numbers(reader))
            kind = LINE_DATA;
    }
    return kind;
}

// Leaves the line empty at the end of the file.
static bool read_line(CsvReader *reader, GString *line, trc_error *error) {
    g_string_truncate(line, 0);
    reader->row_line = reader->lines + 1;
    const char *piece = NULL;
    for (size_t length = 1; length && reader->lines < reader->row_line;) {
        if (!next_piece(reader, &piece, &length, error))
            return false;
        if (g_string_append_len(line, piece, (gssize)length)->len > CSV_MAX_ROW_BYTES)
            return fail_row(reader, TOO_LONG, error);
    }
    if (g_str_has_prefix(line->str, BYTE_ORDER_MARK))
        g_string_erase(line, 0, (gssize)strlen(BYTE_ORDER_MARK));
    return true;
}

static bool find_header(CsvReader *reader, const char *const *headers, trc_error *error) {
    Candidate best = {0};
    LineKind kind = LINE_TITLE;
    g_autoptr(GString) line = g_string_new(NULL);
    while (kind == LINE_TITLE && reader->lines < MAX_TITLE_LINES) {
        if (!read_line(reader, line, error))
            return false;
        if (!line->len)
            break;
        kind = classify_line(reader, line->str, line->len, headers, &best);
    }
    if (kind == LINE_HEADER)
        return true;
    g_autofree char *forms = g_strjoinv(" or ", (char **)headers);
    if (best.line) {
        reader->row_line = best.line;
        return csv_reader_fail(reader, CSV_NO_COLUMN, error, "no column is named %s; the header needs %s",
                               best.lacks, forms);
    }
    if (kind == LINE_DATA)
        return csv_reader_fail(reader, CSV_NO_COLUMN, error,
                               "numbers come before any header; begin with the row %s", forms);
    if (reader->lines >= MAX_TITLE_LINES)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "%s has no header in its first %d lines; begin with the row %s", reader->name,
                        MAX_TITLE_LINES, forms);
    return trc_fail(error, TRC_ERROR_INPUT, "%s %s; begin with the row %s", reader->name,
                    reader->lines ? "has no header" : "is empty", forms);
}

static bool open_file(CsvReader *reader, const char *path, trc_error *error) {
    bool is_file = path && !g_str_equal(path, "-");
    reader->name = g_strdup(is_file ? path : "standard input");
    reader->descriptor = is_file ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    struct stat status;
    if (reader->descriptor < 0 || fstat(reader->descriptor, &status) != 0)
        return trc_fail(error, TRC_ERROR_INPUT, "cannot read %s: %s; check the path", reader->name,
                        g_strerror(errno));
    reader->size = S_ISREG(status.st_mode) ? status.st_size : 0;
    return !S_ISDIR(status.st_mode) ||
           trc_fail(error, TRC_ERROR_INPUT, "%s is a folder; name a CSV file", reader->name);
}

CsvReader *csv_reader_open(const char *path, const char *const *headers, trc_error *error) {
    g_autoptr(CsvReader) reader = g_new0(CsvReader, 1);
    reader->names = g_ptr_array_new_with_free_func(g_free);
    reader->row.text = g_string_new(NULL);
    reader->row.starts = g_array_new(FALSE, FALSE, sizeof(guint));
    reader->rest = reader->block;
    csv_init(&reader->parser, 0);
    if (!open_file(reader, path, error) || !find_header(reader, headers, error))
        return NULL;
    return g_steal_pointer(&reader);
}

void csv_reader_close(CsvReader *reader) {
    if (reader->descriptor >= 0)
        close(reader->descriptor);
    g_free(reader->name);
    csv_free(&reader->parser);
    g_ptr_array_unref(reader->names);
    g_string_free(reader->row.text, TRUE);
    g_array_unref(reader->row.starts);
    g_free(reader);
}

bool csv_reader_find(const CsvReader *reader, const char *name, int *column, trc_error *error) {
    *column = CSV_NO_COLUMN;
    for (int i = 0; i < (int)reader->names->len; i++) {
        if (!g_str_equal(reader->names->pdata[i], name))
            continue;
        if (*column != CSV_NO_COLUMN)
            return csv_reader_fail(reader, i, error, "column %d has the same name; rename or remove one",
                                   *column + 1);
        *column = i;
    }
    return true;
}

const char *csv_reader_name(const CsvReader *reader, int column) {
    return (guint)column < reader->names->len ? reader->names->pdata[column] : NULL;
}

// A quoted cell may run over several lines. Leaves the row incomplete at the end of the file.
static bool read_row(CsvReader *reader, trc_error *error) {
    clear_row(&reader->row);
    reader->row_line = reader->lines + 1;
    for (size_t total = 0, length = 0; !reader->row.complete; total += length) {
        const char *piece = NULL;
        if (!next_piece(reader, &piece, &length, error))
            return false;
        if (!length)
            return !total || fail_row(reader, "a quote is opened and not closed; close or remove it", error);
        if (total + length > CSV_MAX_ROW_BYTES)
            return fail_row(reader, TOO_LONG, error);
        if (!parse(reader, piece, length))
            return fail_row(reader, "a quote is out of place; quote the whole cell, and double any inside it",
                            error);
    }
    if (reader->row.filled > reader->names->len)
        return csv_reader_fail(reader, CSV_NO_COLUMN, error, "%u cells under a header of %u; %s",
                               reader->row.filled, reader->names->len,
                               reader->delimiter == ',' ? "write decimals with a point, and name every column"
                                                        : "name every column");
    int label = (int)reader->row.summary - 1;
    return label < 0 ||
           csv_reader_fail(reader, label, error,
                           "'%.60s' marks a summary of other rows; remove that row, or rename it",
                           csv_reader_text(reader, label));
}

CsvStep csv_reader_next(CsvReader *reader, trc_error *error) {
    do {
        if (!read_row(reader, error))
            return CSV_STEP_FAILED;
    } while (reader->row.complete && !reader->row.filled);
    if (reader->row.complete)
        return CSV_STEP_ROW;
    if (!reader->mark || reader->mark_is_known)
        return CSV_STEP_END;
    trc_fail(error, TRC_ERROR_INPUT, "%s", reader->doubt.message);
    return CSV_STEP_FAILED;
}

// A file keeps to one decimal mark. Semicolons imply a comma and other delimiters a point; the other mark
// is believed once some number shows that it does not set off thousands.
static bool check_mark(CsvReader *reader, int column, const CsvNumber *number, trc_error *error) {
    const char *text = csv_reader_text(reader, column);
    if (reader->mark && reader->mark != number->mark)
        return csv_reader_fail(reader, column, error,
                               "'%s' has '%c' where earlier numbers have '%c'; use one decimal mark, and no "
                               "thousands separator",
                               text, number->mark, reader->mark);
    char implied = reader->delimiter == ';' ? ',' : '.';
    reader->mark_is_known |= number->mark == implied || !number->may_be_grouped;
    if (!reader->mark && !reader->mark_is_known)
        csv_reader_fail(reader, column, &reader->doubt,
                        "in '%s', '%c' may mark decimals or thousands; write '%c' for decimals, and nothing "
                        "for thousands",
                        text, number->mark, implied);
    reader->mark = number->mark;
    return true;
}

bool csv_reader_number(CsvReader *reader, int column, double min, double max, double *value,
                       trc_error *error) {
    const char *text = csv_reader_text(reader, column);
    CsvNumber number;
    if (!*text)
        return csv_reader_fail(reader, column, error, "the cell is empty; give a number, or remove the row");
    if (!csv_number_parse(text, &number))
        return csv_reader_fail(reader, column, error,
                               "'%.60s' is not a number; write one such as -12.5, with no unit", text);
    if (number.value < min || number.value > max)
        return csv_reader_fail(reader, column, error, "%.60s is out of range; give %.10g to %.10g", text, min,
                               max);
    *value = number.value;
    return !number.mark || check_mark(reader, column, &number, error);
}

bool csv_reader_would_wait(const CsvReader *reader) {
    if (reader->size || strpbrk(reader->rest + strspn(reader->rest, "\r\n"), "\r\n"))
        return false;
    return poll(&(struct pollfd){.fd = reader->descriptor, .events = POLLIN}, 1, 0) == 0;
}

double csv_reader_share_read(const CsvReader *reader) {
    return reader->size ? (double)lseek(reader->descriptor, 0, SEEK_CUR) / (double)reader->size : NAN;
}
