// Every case as data, for scripts and spreadsheets.
#include "bench/report/report.h"

#include "media/csv/writer.h"

#include <math.h>

// `like` names the case, and `timed` has its figures. json_real gives NULL for NAN, which packs as null.
static json_t *json_case(const Field *field, const Sheet *sheet, const CaseRecord *like,
                         const CaseRecord *timed) {
    json_t *entry = json_pack(
        "{ss ss ss ss ss ss ss ss ss ss ss si si si so? si sb ss}", "device", like->device, "label",
        sheet->run->label, "device_id", like->device_id, "version", sheet->run->version, "date",
        sheet->run->date, "file", sheet->file, "name", like->name, "workload", like->workload, "method",
        like->method, "shader", like->shader, "scene", like->scene, "width", like->width, "height",
        like->height, "waves", like->waves, "grid", like->grid ? json_integer(like->grid) : NULL, "samples",
        like->samples, "imported", like->imported, "driver", timed->driver);
    json_object_update_new(entry, json_pack("{so? so? so? so? so? so? so? ss ss}", "median_ms",
                                            json_real(timed->seconds.median * 1e3), "p99_ms",
                                            json_real(timed->seconds.p99 * 1e3), "fps",
                                            json_real(1 / timed->seconds.median), "flip",
                                            json_real(timed->flip), "psnr", json_real(timed->psnr), "watts",
                                            json_real(timed->watts), "joules", json_real(timed->joules),
                                            "warning", timed->warning, "failure", timed->failure));
    json_object_update_new(entry, score_json(&sheet->score));
    const CaseRecord *reference = field->is_chosen ? contender_find(field->reference, sheet, like) : NULL;
    const double speed = (reference ? reference->seconds.median : NAN) / timed->seconds.median;
    if (field->is_chosen)
        json_object_update_new(entry, json_pack("{so?}", "relative_speed", json_real(speed)));
    return entry;
}

static json_t *json_verdict(const Field *field, const Verdict *verdict) {
    const CaseRecord blank = case_record_blank();
    const CaseRecord *before = verdict->before ? verdict->before : &blank;
    json_t *entry = json_case(field, verdict->sheet, verdict->now ? verdict->now : before,
                              verdict->now ? verdict->now : &blank);
    json_object_update_new(entry,
                           json_pack("{ss so? so? so? ss so? so?}", "verdict", VERDICT_NAMES[verdict->kind],
                                     "baseline_ms", json_real(before->seconds.median * 1e3),
                                     "baseline_p99_ms", json_real(before->seconds.p99 * 1e3), "baseline_flip",
                                     json_real(before->flip), "baseline_driver", before->driver, "change",
                                     json_real(verdict->change), "noise", json_real(verdict->noise)));
    return entry;
}

json_t *report_json(const Shelf *shelf, const Field *field, const GArray *verdicts) {
    json_t *cases = json_array();
    for (guint i = 0; verdicts && i < verdicts->len; i++)
        json_array_append_new(cases, json_verdict(field, &g_array_index(verdicts, Verdict, i)));
    for (guint i = 0; !verdicts && i < shelf->sheets->len; i++) {
        const Sheet *sheet = shelf->sheets->pdata[i];
        for (guint c = 0; c < sheet->cases->len; c++)
            json_array_append_new(
                cases, json_case(field, sheet, case_at(sheet->cases, c), case_at(sheet->cases, c)));
    }
    return cases;
}

static void add_cell(GString *table, const json_t *value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE]; // as many as a result file has
    if (json_is_number(value))
        csv_add_number(
            table,
            g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.7g", json_number_value(value)), NULL));
    else if (json_is_boolean(value))
        csv_add_text(table, json_is_true(value) ? "true" : "false");
    else
        csv_add_text(table, json_is_string(value) ? json_string_value(value) : "");
}

// The score's parts are not cells: they differ between sets.
char *report_csv(const json_t *cases) {
    GString *table = g_string_new(NULL);
    for (size_t row = 0; row <= json_array_size(cases); row++) {
        const char *key = NULL;
        const json_t *value = NULL;
        json_object_foreach (json_array_get(cases, row ? row - 1 : 0), key, value) {
            if (json_is_object(value))
                continue;
            if (row)
                add_cell(table, value);
            else
                csv_add_text(table, key);
        }
        csv_end_row(table);
    }
    return g_string_free(table, FALSE);
}
