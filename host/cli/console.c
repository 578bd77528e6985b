#include "cli/console.h"

#include "cli/interrupt.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <unistd.h>

enum { EXIT_BAD_INPUT = 2, PROGRESS_DELAY = G_USEC_PER_SEC / 2, PROGRESS_INTERVAL = G_USEC_PER_SEC / 4 };

// What the terminal's last line tells of. The lock of standard error guards these.
static Progress current;
static bool line_is_shown;

static void erase_line(void) {
    if (line_is_shown)
        fputs("\r\033[K", stderr);
    line_is_shown = false;
}

void remark(const Arguments *arguments, const char *format, ...) {
    if (option_given(arguments, "quiet"))
        return;
    va_list values;
    va_start(values, format);
    g_autofree char *line = g_strdup_vprintf(format, values);
    va_end(values);
    flockfile(stderr);
    erase_line();
    fprintf(stderr, "%s\n", line);
    funlockfile(stderr);
}

int report_error(const trc_error *error) {
    progress_end(&current);
    fprintf(stderr, "trochoid: %s\n", error->message);
    if (error->detail[0])
        fprintf(stderr, "%s%s", error->detail, g_str_has_suffix(error->detail, "\n") ? "" : "\n");
    return error->status == TRC_ERROR_INPUT ? EXIT_BAD_INPUT : EXIT_FAILURE;
}

void print_json(FILE *stream, json_t *value) {
    // Fifteen digits print 0.85 as it was typed.
    json_dumpf(value, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', stream);
    json_decref(value);
}

json_t *json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_device(const trc_device_info *device) {
    return json_pack("{ss ss so so so ss ss ss si sI si}", "id", device->id, "api", device->api, "name",
                     json_text(device->name), "vendor", json_text(device->vendor), "driver",
                     json_text(device->driver), "type", device->is_gpu ? "gpu" : "cpu", "uuid", device->uuid,
                     "pci", device->pci, "compute_units", device->compute_units, "memory_bytes",
                     (json_int_t)device->memory, "physical", device->physical);
}

bool check_written(FILE *stream, const char *name, trc_error *error) {
    if (fflush(stream) == 0 && !ferror(stream))
        return true;
    return trc_fail(error, TRC_ERROR_IO, "cannot write %s: %s", name, g_strerror(errno));
}

static void draw_line(double elapsed) {
    const double share = current.share_done;
    const long seconds = lround(share > 0 ? ceil(elapsed * (1 - share) / share) : floor(elapsed));
    fprintf(stderr, "\r%s: %.0f%%, %ld:%02ld:%02ld %s%s\033[K", current.label, floor(100 * share),
            seconds / 3600, seconds / 60 % 60, seconds % 60, share > 0 ? "left" : "so far",
            interrupt_noted() ? "; saving, unless Ctrl-C comes again" : "");
    line_is_shown = true;
}

// A thread of its own keeps the line moving while the work is inside a compiler or a driver.
static void *keep_drawing(void *data) {
    for (;;) {
        g_usleep(PROGRESS_INTERVAL);
        flockfile(stderr);
        const gint64 elapsed = g_get_monotonic_time() - current.started;
        if (current.enabled && elapsed >= PROGRESS_DELAY)
            draw_line((double)elapsed / G_USEC_PER_SEC);
        funlockfile(stderr);
    }
    return data;
}

Progress progress_start(const Arguments *arguments, const char *label) {
    static GThread *drawer;
    Progress progress = {.label = label,
                         .enabled = isatty(STDERR_FILENO) && !option_given(arguments, "quiet"),
                         .started = g_get_monotonic_time()};
    if (progress.enabled && !drawer)
        drawer = g_thread_new("progress", keep_drawing, NULL);
    progress_update(&progress, 0);
    return progress;
}

void progress_update(void *progress, double share_done) {
    flockfile(stderr);
    current = *(const Progress *)progress;
    current.share_done = CLAMP(share_done, 0, 1);
    funlockfile(stderr);
}

bool progress_continue(void *progress, double share_done) {
    progress_update(progress, share_done);
    return !interrupt_noted();
}

void progress_end(Progress *progress) {
    flockfile(stderr);
    if (progress->started == current.started) {
        current.enabled = false;
        erase_line();
    }
    funlockfile(stderr);
}
