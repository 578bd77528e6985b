#include "bench/results/results.h"

#include "bench/results/score.h"
#include "failure.h"

#include <jansson.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

static const double MICROSECONDS = 1e6; // in a second

typedef enum FieldType { FIELD_TEXT, FIELD_COUNT, FIELD_NUMBER, FIELD_TIME, FIELD_FLAG } FieldType;

// Ties a key of the file to a member of a record.
typedef struct Field {
    const char *key;
    FieldType type;
    size_t offset, size;
} Field;

#define FIELD(Record, key, type, member)                                                                     \
    { key, type, offsetof(Record, member), sizeof(((Record *)0)->member) }

static const Field RUN_FIELDS[] = {
    FIELD(RunRecord, "trochoid_version", FIELD_TEXT, version),
    FIELD(RunRecord, "build", FIELD_TEXT, build),
    FIELD(RunRecord, "plan", FIELD_TEXT, plan),
    FIELD(RunRecord, "date", FIELD_TEXT, date),
    FIELD(RunRecord, "suite", FIELD_TEXT, suite),
    FIELD(RunRecord, "label", FIELD_TEXT, label),
    FIELD(RunRecord, "complete", FIELD_FLAG, complete),
    FIELD(RunRecord, "cpu", FIELD_TEXT, cpu),
    FIELD(RunRecord, "system", FIELD_TEXT, system),
    FIELD(RunRecord, "packages", FIELD_COUNT, packages),
    FIELD(RunRecord, "numa_nodes", FIELD_COUNT, numa_nodes),
    FIELD(RunRecord, "cores", FIELD_COUNT, cores),
    FIELD(RunRecord, "num_cpus", FIELD_COUNT, threads),
    FIELD(RunRecord, "host_memory", FIELD_NUMBER, memory),
    FIELD(RunRecord, "binding", FIELD_TEXT, binding),
    {0},
};

static const Field CASE_FIELDS[] = {
    FIELD(CaseRecord, "name", FIELD_TEXT, name),
    FIELD(CaseRecord, "workload", FIELD_TEXT, workload),
    FIELD(CaseRecord, "method", FIELD_TEXT, method),
    FIELD(CaseRecord, "scene", FIELD_TEXT, scene),
    FIELD(CaseRecord, "scene_hash", FIELD_TEXT, scene_hash),
    FIELD(CaseRecord, "shader", FIELD_TEXT, shader),
    FIELD(CaseRecord, "shader_hash", FIELD_TEXT, shader_hash),
    FIELD(CaseRecord, "other_sea", FIELD_FLAG, other_sea),
    FIELD(CaseRecord, "width", FIELD_COUNT, width),
    FIELD(CaseRecord, "height", FIELD_COUNT, height),
    FIELD(CaseRecord, "waves", FIELD_COUNT, waves),
    FIELD(CaseRecord, "grid", FIELD_COUNT, grid),
    FIELD(CaseRecord, "samples", FIELD_COUNT, samples),
    FIELD(CaseRecord, "device", FIELD_TEXT, device),
    FIELD(CaseRecord, "device_id", FIELD_TEXT, device_id),
    FIELD(CaseRecord, "vendor", FIELD_TEXT, vendor),
    FIELD(CaseRecord, "api", FIELD_TEXT, api),
    FIELD(CaseRecord, "driver", FIELD_TEXT, driver),
    FIELD(CaseRecord, "is_gpu", FIELD_FLAG, is_gpu),
    FIELD(CaseRecord, "imported", FIELD_FLAG, imported),
    FIELD(CaseRecord, "error_message", FIELD_TEXT, failure),
    FIELD(CaseRecord, "iterations", FIELD_COUNT, frames),
    FIELD(CaseRecord, "real_time", FIELD_TIME, seconds.mean),
    FIELD(CaseRecord, "cpu_time", FIELD_TIME, host_seconds),
    FIELD(CaseRecord, "min_time", FIELD_TIME, seconds.fastest),
    FIELD(CaseRecord, "median_time", FIELD_TIME, seconds.median),
    FIELD(CaseRecord, "p95_time", FIELD_TIME, seconds.p95),
    FIELD(CaseRecord, "p99_time", FIELD_TIME, seconds.p99),
    FIELD(CaseRecord, "max_time", FIELD_TIME, seconds.slowest),
    FIELD(CaseRecord, "spread", FIELD_NUMBER, seconds.spread),
    FIELD(CaseRecord, "noise", FIELD_NUMBER, seconds.noise),
    FIELD(CaseRecord, "whole_time", FIELD_TIME, whole_seconds),
    FIELD(CaseRecord, "compile_time", FIELD_TIME, compile_seconds),
    FIELD(CaseRecord, "items_per_second", FIELD_NUMBER, items_per_second),
    FIELD(CaseRecord, "memory", FIELD_NUMBER, memory),
    FIELD(CaseRecord, "watts", FIELD_NUMBER, watts),
    FIELD(CaseRecord, "joules", FIELD_NUMBER, joules),
    FIELD(CaseRecord, "score_set", FIELD_TEXT, score_set),
    FIELD(CaseRecord, "score_part", FIELD_TEXT, score_part),
    FIELD(CaseRecord, "score_cases", FIELD_COUNT, score_cases),
    FIELD(CaseRecord, "flip", FIELD_NUMBER, flip),
    FIELD(CaseRecord, "psnr", FIELD_NUMBER, psnr),
    FIELD(CaseRecord, "foam_apart", FIELD_FLAG, foam_apart),
    FIELD(CaseRecord, "timer", FIELD_TEXT, timer),
    FIELD(CaseRecord, "timer_ratio", FIELD_NUMBER, timer_ratio),
    FIELD(CaseRecord, "warning", FIELD_TEXT, warning),
    {0},
};

static bool is_real(const Field *field) {
    return field->type == FIELD_NUMBER || field->type == FIELD_TIME;
}

static double unit_of(const Field *field) {
    return field->type == FIELD_TIME ? MICROSECONDS : 1;
}

CaseRecord case_record_blank(void) {
    CaseRecord record = {0};
    for (const Field *field = CASE_FIELDS; field->key; field++)
        if (is_real(field))
            *(double *)((char *)&record + field->offset) = NAN;
    return record;
}

void record_set_text(char *field, size_t size, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_strlcpy(field, valid, size);
    const char *end = NULL;
    g_utf8_validate(field, -1, &end);
    field[end - field] = '\0';
}

void case_record_name(CaseRecord *record) {
    g_autofree char *grid = record->grid > 0 ? g_strdup_printf("/grid:%d", record->grid) : g_strdup("");
    g_autofree char *name = g_strdup_printf(
        "%s%s%s/%s/%dx%d/waves:%d%s/samples:%d/%s", *record->method ? record->method : record->workload,
        *record->shader ? ":" : "", record->shader, record->scene, record->width, record->height,
        record->waves, grid, record->samples, record->imported ? record->device : record->device_id);
    SET_TEXT(record->name, name);
}

static RunRecord *run_blank(void) {
    RunRecord *run = g_new0(RunRecord, 1);
    run->memory = NAN;
    run->cases = g_array_new(FALSE, FALSE, sizeof(CaseRecord));
    return run;
}

RunRecord *results_new(const char *suite) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S+00:00");
    RunRecord *run = run_blank();
    SET_TEXT(run->version, trc_version());
    SET_TEXT(run->date, date);
    SET_TEXT(run->suite, suite);
    return run;
}

void results_free(RunRecord *run) {
    if (run)
        g_array_unref(run->cases);
    g_free(run);
}

const CaseRecord *results_find(const RunRecord *run, const char *name) {
    for (size_t i = 0; i < run->cases->len; i++)
        if (g_str_equal(results_case(run, i)->name, name))
            return results_case(run, i);
    return NULL;
}

bool results_check(const RunRecord *run, trc_error *error) {
    const CaseRecord *first = NULL;
    unsigned failed = 0;
    for (size_t i = run->cases->len; i-- > 0;)
        if (case_record_failed(results_case(run, i))) {
            first = results_case(run, i);
            failed++;
        }
    return !first || trc_fail(error, TRC_ERROR_DEVICE, "%u of %u cases failed, first %s: %s", failed,
                              run->cases->len, first->name, first->failure);
}

// NULL for what is unknown, which the file leaves out.
static json_t *field_value(const Field *field, const void *member) {
    if (is_real(field))
        return isfinite(*(const double *)member) ? json_real(*(const double *)member * unit_of(field)) : NULL;
    if (field->type == FIELD_TEXT)
        return *(const char *)member ? json_string(member) : NULL;
    return field->type == FIELD_FLAG ? json_boolean(*(const bool *)member)
                                     : json_integer(*(const int *)member);
}

static json_t *with_fields(json_t *object, const Field *fields, const void *record) {
    for (const Field *field = fields; field->key; field++) {
        json_t *value = field_value(field, (const char *)record + field->offset);
        if (value)
            json_object_set_new(object, field->key, value);
    }
    return object;
}

// With the keys that Google Benchmark's tools expect, of which cpu_time must be there even when unknown.
static json_t *case_json(const CaseRecord *record, size_t index) {
    json_t *entry = with_fields(json_object(), CASE_FIELDS, record);
    if (!case_record_failed(record))
        json_object_update_missing_new(entry, json_pack("{ss ss sI si si si si ss sf}", "run_name",
                                                        record->name, "run_type", "iteration", "family_index",
                                                        (json_int_t)index, "per_family_instance_index", 0,
                                                        "repetitions", 1, "repetition_index", 0, "threads", 1,
                                                        "time_unit", "us", "cpu_time", 0.0));
    return entry;
}

// For other readers: this program works scores out from the cases.
static json_t *scores_json(const RunRecord *run) {
    json_t *list = json_array();
    g_autoptr(GArray) scores = scores_of(run);
    for (guint i = 0; i < scores->len; i++) {
        const Score *score = &g_array_index(scores, Score, i);
        json_t *entry =
            json_pack("{ss ss}", "device", score->first->device, "device_id", score->first->device_id);
        json_object_update_new(entry, score_json(score));
        json_array_append_new(list, entry);
    }
    return list;
}

void results_print(const RunRecord *run, FILE *stream) {
    json_t *passed = json_array();
    json_t *failed = json_array();
    for (size_t i = 0; i < run->cases->len; i++)
        json_array_append_new(case_record_failed(results_case(run, i)) ? failed : passed,
                              case_json(results_case(run, i), json_array_size(passed)));
    json_t *context =
        with_fields(json_pack("{si}", "format_version", RESULTS_FORMAT_VERSION), RUN_FIELDS, run);
    g_autoptr(json_t) file = json_pack("{so so so so}", "context", context, "scores", scores_json(run),
                                       "benchmarks", passed, "failures", failed);
    json_dumpf(file, stream, JSON_INDENT(1) | JSON_REAL_PRECISION(7));
    fputc('\n', stream);
}

static bool read_field(const Field *field, const json_t *value, void *member) {
    const double number = json_number_value(value);
    if (field->type == FIELD_TEXT && json_is_string(value))
        record_set_text(member, field->size, json_string_value(value));
    else if (field->type == FIELD_FLAG && json_is_boolean(value))
        *(bool *)member = json_is_true(value);
    else if (field->type == FIELD_COUNT && json_is_integer(value) && number >= 0 && number <= G_MAXINT)
        *(int *)member = (int)number;
    else if (is_real(field) && json_is_number(value) && number >= 0)
        *(double *)member = number / unit_of(field);
    else
        return false;
    return true;
}

static bool read_fields(const json_t *object, const Field *fields, void *record, trc_error *error) {
    for (const Field *field = fields; field->key; field++) {
        const json_t *value = json_object_get(object, field->key);
        if (value && !read_field(field, value, (char *)record + field->offset))
            return trc_fail(error, TRC_ERROR_INPUT, "its \"%s\" has a value that bench never writes",
                            field->key);
    }
    return true;
}

static bool read_cases(const json_t *entries, RunRecord *run, trc_error *error) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        CaseRecord record = case_record_blank();
        if (!read_fields(json_array_get(entries, i), CASE_FIELDS, &record, error))
            return false;
        if (!*record.name ||
            !(case_record_failed(&record) || (record.seconds.median > 0 && record.seconds.p99 > 0)))
            return trc_fail(error, TRC_ERROR_INPUT, "its case %zu has no name or no times", i + 1);
        if (record.imported)
            record.host_seconds = NAN;
        g_array_append_val(run->cases, record);
    }
    return true;
}

static json_t *load(const char *path, trc_error *error) {
    g_autofree char *text = NULL;
    gsize size = 0;
    g_autoptr(GError) unread = NULL;
    if (!g_file_get_contents(path, &text, &size, &unread)) {
        trc_fail(error, TRC_ERROR_INPUT, "%s; name a result file that `trochoid bench` wrote",
                 unread->message);
        return NULL;
    }
    json_error_t why;
    json_t *file = json_loadb(text, size, JSON_REJECT_DUPLICATES, &why);
    // A cut within a number or a word shows as a bad last token.
    if (!file && (size == 0 || (*text == '{' && (size_t)why.position >= size)))
        trc_fail(error, TRC_ERROR_INPUT, "%s is cut short; copy it again, or run bench again", path);
    else if (!file)
        trc_fail(error, TRC_ERROR_INPUT,
                 "%s:%d: not JSON (%s); name a result file as `trochoid bench` wrote it", path, why.line,
                 why.text);
    return file;
}

static bool read_run(const json_t *file, const char *path, RunRecord *run, trc_error *error) {
    const json_t *context = json_object_get(file, "context");
    const json_t *passed = json_object_get(file, "benchmarks");
    const json_int_t format = json_integer_value(json_object_get(context, "format_version"));
    if (format > RESULTS_FORMAT_VERSION)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "%s is in format %lld, newer than this program's; update trochoid", path,
                        (long long)format);
    if (format < 1 || !json_is_array(passed))
        return trc_fail(error, TRC_ERROR_INPUT,
                        "%s is not a result file; name one that `trochoid bench` wrote", path);
    trc_error why;
    return (read_fields(context, RUN_FIELDS, run, &why) && read_cases(passed, run, &why) &&
            read_cases(json_object_get(file, "failures"), run, &why)) ||
           trc_fail(error, TRC_ERROR_INPUT, "%s is damaged: %s; copy it again, or run bench again", path,
                    why.message);
}

RunRecord *results_read(const char *path, trc_error *error) {
    g_autoptr(json_t) file = load(path, error);
    g_autoptr(RunRecord) run = run_blank();
    return file && read_run(file, path, run, error) ? g_steal_pointer(&run) : NULL;
}
