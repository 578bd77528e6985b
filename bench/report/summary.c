#include "bench/report/report.h"

#include <math.h>

static Words fixed(double value, int decimals) {
    return isnan(value) ? words("-") : words("%.*f", decimals, value);
}

static Words note_mark(GPtrArray *notes, const char *text) {
    guint index = notes->len;
    if (*text && !g_ptr_array_find_with_equal_func(notes, text, g_str_equal, &index))
        g_ptr_array_add(notes, (void *)text);
    return *text ? words("[%u] ", index + 1) : words("%s", "");
}

static Words words_for_energy(const CaseRecord *record) {
    return isnan(record->watts) ? words("%s", "")
                                : words("%s W, %s ", words_for_figure(record->watts).text,
                                        words_for_joules(record->joules).text);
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
    const Words sea = note_mark(notes, record->other_sea ? OTHER_SEA : "");
    table_add(
        table, fixed(record->seconds.median * 1e3, 4).text, fixed(record->seconds.p99 * 1e3, 4).text,
        fixed(record->seconds.noise * 100, 1).text, fixed(record->whole_seconds * 1e3, 3).text,
        fixed(record->items_per_second / 1e6, 1).text,
        fixed(march && !record->other_sea ? record->seconds.median / march->seconds.median : NAN, 2).text,
        fixed(record->flip, 4).text,
        words("%s%s%s%s", words_for_energy(record).text, foam.text, sea.text,
              note_mark(notes, record->warning).text)
            .text,
        NULL);
}

static void print_device(const RunRecord *run, size_t first, bool *printed, FILE *stream) {
    const CaseRecord *head = results_case(run, first);
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    g_auto(Table) table =
        table_new("method\t>grid\t>median ms\t>p99 ms\t>noise %\t>+ read ms\t>million/s\t>x march\t>FLIP\t");
    g_autofree const CaseRecord **leaders =
        g_new0(const CaseRecord *, run->cases->len + 1); // of the rows that start a family
    for (size_t lead = first; lead < run->cases->len; lead++) {
        if (printed[lead] || !case_records_share_device(results_case(run, lead), head))
            continue;
        const CaseRecord *leader = leaders[table_rows(&table)] = results_case(run, lead);
        g_autoptr(GPtrArray) family = g_ptr_array_new();
        for (size_t i = lead; i < run->cases->len; i++)
            if (case_records_share_device(head, results_case(run, i)) &&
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

static void print_score(const RunRecord *run, const Score *score, FILE *stream) {
    const CaseRecord *first = score->first;
    if (isnan(score->value)) {
        fprintf(stream, "\nNo score for %s (%s): it needs %d cases, and has %d.\n", first->device,
                first->device_id, first->score_cases, score->passed);
        return;
    }
    fprintf(stream, "\nScore of %s (%s): %s\n ", first->device, first->device_id,
            words_for_figure(score->value).text);
    for (size_t i = 0; i < score->part_count; i++)
        fprintf(stream, " %s %s%s", score->parts[i].name, words_for_figure(score->parts[i].value).text,
                i + 1 < score->part_count ? ";" : "\n");
    if (!isnan(score->watts))
        fprintf(stream, "  %s W, and %s a frame\n", words_for_figure(score->watts).text,
                words_for_joules(score->joules).text);
    fprintf(stream,
            "  It is a geometric mean of frames a second. Compare it only within set %s of trochoid %s.\n",
            first->score_set, run->version);
}

void summary_print(const RunRecord *run, FILE *stream) {
    g_autofree bool *printed = g_new0(bool, run->cases->len);
    for (size_t i = 0; i < run->cases->len; i++)
        if (!printed[i])
            print_device(run, i, printed, stream);
    g_autoptr(GArray) scores = scores_of(run);
    for (guint i = 0; i < scores->len; i++)
        print_score(run, &g_array_index(scores, Score, i), stream);
}
