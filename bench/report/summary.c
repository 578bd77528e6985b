#include "bench/report/report.h"

#include <math.h>

static bool same_device(const CaseRecord *one, const CaseRecord *other) {
    return g_str_equal(one->device, other->device) && g_str_equal(one->device_id, other->device_id);
}

static Words fixed(double value, int decimals) {
    return isnan(value) ? words("-") : words("%.*f", decimals, value);
}

static Words note_mark(GPtrArray *notes, const char *text) {
    guint index = notes->len;
    if (*text && !g_ptr_array_find_with_equal_func(notes, text, g_str_equal, &index))
        g_ptr_array_add(notes, (void *)text);
    return *text ? words("[%u] ", index + 1) : words("%s", "");
}

static void add_row(Table *table, const CaseRecord *record, const CaseRecord *march, GPtrArray *notes) {
    table_add(table,
              *record->shader   ? "shader"
              : *record->method ? record->method
                                : record->workload,
              words_for_grid(record->grid).text, NULL);
    if (case_record_failed(record)) {
        table_add(table, "FAILED", "", "", "", "", "", "", note_mark(notes, record->failure).text, NULL);
        return;
    }
    const Words foam = note_mark(
        notes, record->foam_apart ? "the compiler alters the foam's noise, so FLIP is at foam 0" : "");
    table_add(table, fixed(record->seconds.median * 1e3, 4).text, fixed(record->seconds.p99 * 1e3, 4).text,
              fixed(record->seconds.noise * 100, 1).text, fixed(record->whole_seconds * 1e3, 3).text,
              fixed(record->items_per_second / 1e6, 1).text,
              fixed(march ? record->seconds.median / march->seconds.median : NAN, 2).text,
              fixed(record->flip, 4).text,
              words("%s%s", foam.text, note_mark(notes, record->warning).text).text, NULL);
}

static void print_device(const RunRecord *run, size_t first, bool *printed, FILE *stream) {
    const CaseRecord *head = results_case(run, first);
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    g_auto(Table) table =
        table_new("method\t>grid\t>median ms\t>p99 ms\t>noise %\t>+ read ms\t>million/s\t>x march\t>FLIP\t");
    g_autofree const CaseRecord **leaders =
        g_new0(const CaseRecord *, run->cases->len + 1); // of the rows that start a family
    for (size_t lead = first; lead < run->cases->len; lead++) {
        if (printed[lead] || !same_device(results_case(run, lead), head))
            continue;
        const CaseRecord *leader = leaders[table_rows(&table)] = results_case(run, lead);
        g_autoptr(GPtrArray) family = g_ptr_array_new();
        for (size_t i = lead; i < run->cases->len; i++)
            if (same_device(head, results_case(run, i)) &&
                cases_match(leader, results_case(run, i), BY_METHOD | BY_GRID)) {
                g_ptr_array_add(family, (void *)results_case(run, i));
                printed[i] = true;
            }
        for (guint i = 0; i < family->len; i++)
            add_row(&table, case_at(family, i), case_by_method(family, "march"), notes);
    }
    if (head->imported)
        fprintf(stream, "%s  (imported)\n", head->device);
    else
        fprintf(stream, "%s  %s  (%s)\n", head->device_id, head->device, head->driver);
    g_auto(GStrv) lines = table_lines(&table);
    for (size_t row = 0; lines[row]; row++) {
        const CaseRecord *leader = leaders[row];
        if (leader)
            fprintf(stream, "  %s, %dx%d, %s%s\n", leader->scene, leader->width, leader->height,
                    words_for_waves(leader->waves).text,
                    leader->samples > 1 ? words(", %d samples", leader->samples).text : "");
        fprintf(stream, "  %s\n", lines[row]);
    }
    for (guint i = 0; i < notes->len; i++)
        fprintf(stream, "  [%u] %s\n", i + 1, (const char *)notes->pdata[i]);
}

void summary_print(const RunRecord *run, FILE *stream) {
    g_autofree bool *printed = g_new0(bool, run->cases->len);
    for (size_t i = 0; i < run->cases->len; i++)
        if (!printed[i])
            print_device(run, i, printed, stream);
}
