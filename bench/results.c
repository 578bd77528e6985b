#include "results.h"

#include "failure.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

static const double MICROSECONDS = 1e6; // in a second

json_t *results_new(const char *suite) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S+00:00");
    return json_pack("{s{si ss ss ss si} s[]}", "context", "format_version", RESULTS_FORMAT_VERSION,
                     "trochoid_version", trc_version(), "date", date, "suite", suite, "num_cpus",
                     (int)g_get_num_processors(), "benchmarks");
}

// Drivers' and files' names need not be UTF-8.
static void set_text(json_t *object, const char *key, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object_set_new(object, key, json_string(valid));
}

static void set_time(json_t *object, const char *key, double seconds) {
    json_object_set_new(object, key, json_real(seconds * MICROSECONDS));
}

static void set_count(json_t *object, const char *key, size_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void describe_case(json_t *entry, const BenchCase *bench_case) {
    char *yaml = trc_scene_to_yaml(bench_case->scene);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, yaml, -1);
    free(yaml);
    set_text(entry, "method", trc_method_name(bench_case->frame.method));
    set_text(entry, "scene", trc_scene_name(bench_case->scene));
    set_text(entry, "scene_hash", hash);
    set_count(entry, "width", (size_t)bench_case->frame.width);
    set_count(entry, "height", (size_t)bench_case->frame.height);
    set_count(entry, "waves", case_wave_count(bench_case));
    set_count(entry, "samples", (size_t)bench_case->frame.samples);
    set_text(entry, "device", bench_case->device->name);
    set_text(entry, "device_id", bench_case->device->id);
    set_text(entry, "vendor", bench_case->device->vendor);
    set_text(entry, "api", bench_case->device->api);
    set_text(entry, "driver", bench_case->device->driver);
}

static void describe_times(json_t *entry, const Measurement *measurement) {
    set_count(entry, "iterations", measurement->timing.iterations);
    set_text(entry, "time_unit", "us");
    set_time(entry, "real_time", measurement->timing.seconds);
    set_time(entry, "cpu_time", measurement->timing.host_seconds);
    set_time(entry, "min_time", measurement->frames.fastest);
    set_time(entry, "median_time", measurement->frames.median);
    set_time(entry, "p95_time", measurement->frames.p95);
    set_time(entry, "p99_time", measurement->frames.p99);
    set_time(entry, "max_time", measurement->frames.slowest);
}

void results_add(json_t *results, const BenchCase *bench_case, const Measurement *measurement) {
    g_autofree char *name = case_name(bench_case);
    json_t *entry = json_object();
    set_text(entry, "name", name);
    set_text(entry, "run_name", name);
    set_text(entry, "run_type", "iteration");
    set_count(entry, "family_index", results_count(results));
    set_count(entry, "per_family_instance_index", 0);
    set_count(entry, "repetitions", 1);
    set_count(entry, "repetition_index", 0);
    set_count(entry, "threads", 1);
    describe_times(entry, measurement);
    describe_case(entry, bench_case);
    json_array_append_new(json_object_get(results, "benchmarks"), entry);
}

size_t results_count(const json_t *results) {
    return json_array_size(json_object_get(results, "benchmarks"));
}

static char *folder_name(const char *text) {
    GString *name = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (!g_ascii_isalnum(*at))
            continue;
        if (name->len > 0 && !g_ascii_isalnum(at[-1]))
            g_string_append_c(name, '-');
        g_string_append_c(name, g_ascii_tolower(*at));
    }
    if (name->len == 0)
        g_string_append(name, "unnamed");
    return g_string_free(name, FALSE);
}

char *results_folder(const trc_device_info *device) {
    g_autofree char *vendor = folder_name(device->vendor);
    g_autofree char *name = folder_name(device->name);
    return g_build_filename("results", vendor, name, NULL);
}

static bool refuse_folder(const char *folder, trc_error *error) {
    return trc_fail(error, TRC_ERROR_INPUT, "cannot write in %s: %s; name another file with -o", folder,
                    g_strerror(errno));
}

bool results_make_folder(const char *folder, trc_error *error) {
    return (g_mkdir_with_parents(folder, 0777) == 0 && g_access(folder, W_OK) == 0) ||
           refuse_folder(folder, error);
}

char *results_claim_path(const json_t *results, const char *folder, trc_error *error) {
    const json_t *context = json_object_get(results, "context");
    g_autofree char *stem =
        g_strdup_printf("%s/%.10s-%s", folder, json_string_value(json_object_get(context, "date")),
                        json_string_value(json_object_get(context, "suite")));
    for (unsigned run = 1;; run++) {
        g_autofree char *path =
            run == 1 ? g_strdup_printf("%s.json", stem) : g_strdup_printf("%s-%u.json", stem, run);
        const int file = g_open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
        if (file >= 0) {
            g_close(file, NULL);
            return g_steal_pointer(&path);
        }
        if (errno != EEXIST) {
            refuse_folder(folder, error);
            return NULL;
        }
    }
}

void results_print(const json_t *results, FILE *stream) {
    json_dumpf(results, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(7));
    fputc('\n', stream);
}
