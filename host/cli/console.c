#include "cli/console.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <unistd.h>

enum { EXIT_BAD_INPUT = 2, PROGRESS_INTERVAL = G_USEC_PER_SEC / 2 };

void remark(const Arguments *arguments, const char *format, ...) {
    if (option_given(arguments, "quiet"))
        return;
    va_list values;
    va_start(values, format);
    g_autofree char *line = g_strdup_vprintf(format, values);
    va_end(values);
    fprintf(stderr, "%s\n", line);
}

int report_error(const trc_error *error) {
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

Progress progress_start(const Arguments *arguments, const char *label) {
    gint64 now = g_get_monotonic_time();
    return (Progress){.label = label,
                      .enabled = isatty(STDERR_FILENO) && !option_given(arguments, "quiet"),
                      .started = now,
                      .updated = now};
}

void progress_update(Progress *progress, double share_done) {
    gint64 now = g_get_monotonic_time();
    if (!progress->enabled || share_done <= 0 || now - progress->updated < PROGRESS_INTERVAL)
        return;
    double elapsed = (double)(now - progress->started) / G_USEC_PER_SEC;
    long left = lround(ceil(elapsed * (1 - share_done) / share_done));
    fprintf(stderr, "\r%s: %.0f%%, %ld:%02ld:%02ld left\033[K", progress->label, floor(100 * share_done),
            left / 3600, left / 60 % 60, left % 60);
    progress->updated = now;
    progress->shown = true;
}

void progress_end(Progress *progress) {
    if (progress->shown)
        fputs("\r\033[K", stderr);
    progress->shown = false;
}
