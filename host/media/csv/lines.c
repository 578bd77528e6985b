#include "media/csv/lines.h"

#include "failure.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

bool csv_lines_open(CsvLines *lines, const char *path, trc_error *error) {
    bool is_file = path && !g_str_equal(path, "-");
    *lines = (CsvLines){.name = g_strdup(is_file ? path : "standard input"),
                        .buffer = g_malloc0(CSV_MAX_ROW_BYTES + 2)}; // room for a last LF and a NUL
    lines->descriptor = is_file ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    struct stat status;
    if (lines->descriptor < 0 || fstat(lines->descriptor, &status) != 0)
        return trc_fail(error, TRC_ERROR_INPUT, "cannot read %s: %s; check the path", lines->name,
                        g_strerror(errno));
    if (S_ISDIR(status.st_mode))
        return trc_fail(error, TRC_ERROR_INPUT, "%s is a folder; name a CSV file", lines->name);
    lines->size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    return true;
}

void csv_lines_close(CsvLines *lines) {
    if (lines->descriptor >= 0)
        close(lines->descriptor);
    g_free(lines->buffer);
    g_free(lines->name);
}

// Keeps the unfinished line and reads what follows it.
static bool refill(CsvLines *lines, trc_error *error) {
    lines->end -= lines->start;
    memmove(lines->buffer, lines->buffer + lines->start, lines->end);
    lines->start = 0;
    if (lines->end == CSV_MAX_ROW_BYTES)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "%s, line %" PRIu64 " is longer than 1 MiB; put each row on a line of its own",
                        lines->name, lines->number + 1);
    ssize_t count = read(lines->descriptor, lines->buffer + lines->end, CSV_MAX_ROW_BYTES - lines->end);
    if (count < 0)
        return trc_fail(error, TRC_ERROR_IO, "cannot read %s: %s", lines->name, g_strerror(errno));
    if (memchr(lines->buffer + lines->end, '\0', (size_t)count))
        return trc_fail(error, TRC_ERROR_INPUT,
                        "%s is not UTF-8 text (it may be UTF-16, or a workbook); save it as \"CSV UTF-8\"",
                        lines->name);
    lines->end += (size_t)count;
    lines->bytes_read += (uint64_t)count;
    lines->exhausted = count == 0;
    if (lines->exhausted && lines->end)
        lines->buffer[lines->end++] = '\n';
    lines->buffer[lines->end] = '\0';
    return true;
}

bool csv_lines_next(CsvLines *lines, const char **line, size_t *length, trc_error *error) {
    *line = NULL;
    for (;;) {
        if (lines->after_return && lines->start < lines->end) {
            lines->start += lines->buffer[lines->start] == '\n';
            lines->after_return = false;
        }
        char *text = lines->buffer + lines->start;
        size_t size = strcspn(text, "\r\n");
        if (text[size]) {
            size_t mark =
                !lines->number && g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
            lines->after_return = text[size] == '\r';
            text[size] = '\n';
            lines->start += size + 1;
            lines->number++;
            *line = text + mark;
            *length = size + 1 - mark;
            return true;
        }
        if (lines->exhausted)
            return true;
        if (!refill(lines, error))
            return false;
    }
}

bool csv_lines_would_wait(const CsvLines *lines) {
    if (lines->size)
        return false;
    const char *text = lines->buffer + lines->start;
    if (strpbrk(text + strspn(text, "\r\n"), "\r\n"))
        return false;
    struct pollfd input = {.fd = lines->descriptor, .events = POLLIN};
    return poll(&input, 1, 0) == 0;
}
