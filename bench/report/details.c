// A device's runs, case by case.
#include "bench/report/report.h"

#include "bench/check/agreement.h"
#include "bench/report/raster_caveat.h"

#include <math.h>

static void add_provenance(Page *page, const Sheet *sheet) {
    const CaseRecord *first = case_at(sheet->cases, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) apis = g_hash_table_new(g_str_hash, g_str_equal);
    g_string_append_printf(text, "From %s, by trochoid %s", sheet->file, sheet->run->version);
    for (guint i = 0; i < sheet->cases->len; i++) {
        const CaseRecord *record = case_at(sheet->cases, i);
        if (record->driver[0] && g_hash_table_add(apis, (gpointer)record->api))
            g_string_append_printf(text, " · %s: %s", record->api, record->driver);
    }
    if (sheet->run->cpu[0] && !first->imported)
        g_string_append_printf(text, " · host: %s", sheet->run->cpu);
    page_paragraph(page, text->str);
}

static void add_cautions(Page *page, const Sheet *sheet) {
    if (case_at(sheet->cases, 0)->imported)
        page_note(page,
                  "These times are imported: another program measured them, and no picture was checked.");
    if (!sheet->run->complete)
        page_note(page, "This run stopped before its last case.");
}

static void add_crossing(Table *table, const GPtrArray *grids, const CaseRecord *march) {
    const CaseRecord *coarsest = case_at(grids, 0);
    const CaseRecord *finest = case_at(grids, grids->len - 1);
    const Crossing crossing = crossing_of(grids, march);
    const Words in_time = crossing.grid_in_time == 0
                              ? words("none: slower from %d to %d", coarsest->grid, finest->grid)
                          : isinf(crossing.grid_in_time) ? words("over %d", finest->grid)
                                                         : words("about %.0f", crossing.grid_in_time);
    const CaseRecord *match = crossing.in_quality;
    const Words in_quality =
        match ? words("%d%s, at %s march's time", match->grid, match == coarsest ? " or less" : "",
                      words_for_ratio(match, march).text)
        : isnan(finest->psnr) ? words("not recorded")
                              : words("over %d, which reaches %.1f dB", finest->grid, finest->psnr);
    table_add(table, words_for_setting(march, 0).text, finest->method, in_time.text, in_quality.text, NULL);
}

static void add_crossings(Page *page, const GPtrArray *settings) {
    g_auto(Table) table =
        table_new("frame\tmethod\tgrid that is as fast as march\tgrid that is as good as march");
    for (guint i = 0; i < settings->len; i++) {
        const CaseRecord *march = case_by_method(settings->pdata[i], "march");
        g_autoptr(GPtrArray) methods = cases_grouped(settings->pdata[i], BY_GRID);
        for (guint m = 0; march && m < methods->len; m++)
            if (((GPtrArray *)methods->pdata[m])->len > 1 && !case_at(methods->pdata[m], 0)->other_sea)
                add_crossing(&table, methods->pdata[m], march);
    }
    if (table_rows(&table) < 2)
        return;
    page_paragraph(
        page, words("As fast is interpolated between the grids that were timed. As good is the coarsest of "
                    "them that reaches %d dB against the exact picture, as march must.",
                    EXACT_PSNR)
                  .text);
    page_table(page, &table);
}

static void add_frames(Page *page, const GPtrArray *settings) {
    g_auto(Table) table = table_new(
        "frame\tmethod\t>median\t>p99\t>over march\t>with read-back\t>Mrays/s\t>FLIP\t>dB\t>watts\t>energy");
    bool has_foam_apart = false, has_other_sea = false;
    for (guint i = 0; i < settings->len; i++) {
        const GPtrArray *group = settings->pdata[i];
        for (guint c = 0; c < group->len; c++) {
            const CaseRecord *record = case_at(group, c);
            has_other_sea |= record->other_sea;
            has_foam_apart |= record->foam_apart;
            table_add(&table, c ? "" : words_for_setting(record, 0).text, words_for_method(record).text,
                      words_for_seconds(record->seconds.median).text,
                      words_for_seconds(record->seconds.p99).text,
                      record->other_sea ? "‡" : words_for_ratio(record, case_by_method(group, "march")).text,
                      words_for_seconds(record->whole_seconds).text,
                      words_for_figure(record->items_per_second / 1e6).text,
                      words("%s%s", words_for_flip(record->flip).text, record->foam_apart ? " †" : "").text,
                      words_for_figure(record->psnr).text, words_for_figure(record->watts).text,
                      words_for_joules(record->joules).text, NULL);
        }
    }
    page_table(page, &table);
    if (has_other_sea)
        page_paragraph(page, words("‡ Here %s.", OTHER_SEA).text);
    if (has_foam_apart)
        page_paragraph(page, "† Measured without foam, since this compiler alters the foam's noise.");
}

// A film's time is that of one of its frames.
static Words words_for_rate(const CaseRecord *record) {
    if (g_str_equal(record->timer, "processor"))
        return words("(processor time)");
    if (g_str_equal(record->timer, "host"))
        return words("%s frames", words_for_figure(1 / record->seconds.median).text);
    return words("%s million %s", words_for_figure(record->items_per_second / 1e6).text,
                 g_str_equal(record->workload, "sound") ? "samples" : "points");
}

static void add_other_work(Page *page, const Sheet *sheet) {
    g_auto(Table) table = table_new("workload\tscene\t>median\t>p99\t>with read-back\t>a second");
    for (guint i = 0; i < sheet->cases->len; i++) {
        const CaseRecord *record = case_at(sheet->cases, i);
        if (!case_record_failed(record) && !case_is_timed_frame(record))
            table_add(&table, record->workload, words_for_setting(record, 0).text,
                      words_for_seconds(record->seconds.median).text,
                      words_for_seconds(record->seconds.p99).text,
                      words_for_seconds(record->whole_seconds).text, words_for_rate(record).text, NULL);
    }
    page_table(page, &table);
}

static void add_troubles(Page *page, const Sheet *sheet) {
    g_auto(Table) table = table_new("frame\tmethod\ttrouble");
    for (guint i = 0; i < sheet->cases->len; i++) {
        const CaseRecord *record = case_at(sheet->cases, i);
        g_autofree char *failure = g_strconcat("Failed: ", record->failure, NULL);
        const char *trouble = case_record_failed(record)           ? failure
                              : record->warning[0]                 ? record->warning
                              : g_str_equal(record->timer, "wall") ? "Timed by the wall clock."
                                                                   : NULL;
        if (trouble)
            table_add(&table, words_for_setting(record, 0).text, words_for_method(record).text, trouble,
                      NULL);
    }
    page_table(page, &table);
}

void details_write(Page *page, const Contender *contender) {
    page_heading(page, 3, contender->title);
    if (raster_caveat(case_at(contender->lead->cases, 0)->device))
        page_paragraph(page, raster_caveat(case_at(contender->lead->cases, 0)->device));
    for (guint i = 0; i < contender->sheets->len; i++) {
        const Sheet *sheet = contender->sheets->pdata[i];
        const char *id = case_at(sheet->cases, 0)->device_id;
        g_autoptr(GPtrArray) settings = cases_grouped(sheet->cases, BY_METHOD | BY_GRID);
        page_fold(page, words("%s%s%s, %.10s: %u case%s", sheet->run->suite, *id ? " on " : "", id,
                              sheet->run->date, sheet->cases->len, sheet->cases->len == 1 ? "" : "s")
                            .text);
        add_provenance(page, sheet);
        add_frames(page, settings);
        add_other_work(page, sheet);
        add_crossings(page, settings);
        page_unfold(page);
        add_cautions(page, sheet);
        add_troubles(page, sheet);
    }
}
