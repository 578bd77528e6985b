// What a report says, and in what order.
#include "bench/report/report.h"

#include "bench/check/agreement.h"
#include "bench/report/raster_caveat.h"

#include <math.h>

enum { PLOTS_OF_A_KIND = 2 }; // on one sheet; the tables hold every case
enum { MOST_OPEN_ROWS = 12 }; // a longer table of frames is folded away

// Takes the plot, which may be NULL, and says whether there was one.
static bool add_plot(Page *page, const Sheet *sheet, Plot *plot, const char *kind) {
    g_autoptr(Plot) owned = plot;
    if (owned)
        page_plot(page, owned, sheet ? words("%.48s %s", sheet->title, kind).text : kind);
    return owned != NULL;
}

static void add_runs(Page *page, const Shelf *shelf) {
    g_auto(Table) table = table_new("device\tfile\tdate\tsuite\tversion\t>cases");
    for (guint i = 0; i < shelf->sheets->len; i++) {
        const Sheet *sheet = shelf->sheets->pdata[i];
        table_add(&table, sheet->title, sheet->file, words("%.10s", sheet->run->date).text, sheet->run->suite,
                  sheet->run->version, words("%u", sheet->cases->len).text, NULL);
    }
    page_table(page, &table, NULL);
}

static void add_verdicts(Page *page, const GArray *verdicts) {
    page_heading(page, 2, "Against the baseline");
    (verdicts_regressions(verdicts) ? page_note : page_paragraph)(
        page, words("%s.", verdicts_summary(verdicts).text).text);
    g_autofree char *drivers = verdicts_drivers(verdicts);
    if (*drivers)
        page_note(page, g_strchomp(drivers));
    g_auto(Table) table = verdicts_table(verdicts);
    page_table(page, &table, NULL);
}

// Adds a row for the case, if the sheet at `index` is the first of at least two that have it.
static bool add_shared_row(Table *table, const Shelf *shelf, guint index, const CaseRecord *like) {
    int holders = 0;
    for (guint i = 0; i < shelf->sheets->len; i++) {
        const bool holds = sheet_find(shelf->sheets->pdata[i], shelf->sheets->pdata[index], like);
        if (holds && i < index)
            return false;
        holders += holds;
    }
    if (holders < 2)
        return false;
    table_add(table, words_for_setting(like, 0).text, words_for_method(like).text, NULL);
    for (guint i = 0; i < shelf->sheets->len; i++) {
        const CaseRecord *record = sheet_find(shelf->sheets->pdata[i], shelf->sheets->pdata[index], like);
        table_add(table,
                  !record                      ? "-"
                  : case_record_failed(record) ? "failed"
                                               : words_for_seconds(record->seconds.median).text,
                  NULL);
    }
    return true;
}

static void add_side_by_side(Page *page, const Shelf *shelf) {
    g_autoptr(GString) headings = g_string_new("frame\tmethod");
    for (guint i = 0; i < shelf->sheets->len; i++) {
        g_autofree char *title = one_line(((const Sheet *)shelf->sheets->pdata[i])->title);
        g_string_append_printf(headings, "\t>%s", title);
    }
    g_auto(Table) table = table_new(headings->str);
    const CaseRecord *first = NULL;
    const Sheet *home = NULL; // of `first`
    for (guint i = 0; i < shelf->sheets->len; i++) {
        home = first ? home : shelf->sheets->pdata[i];
        g_autoptr(GPtrArray) groups =
            cases_grouped(((const Sheet *)shelf->sheets->pdata[i])->cases, BY_METHOD | BY_GRID);
        for (guint g = 0; g < groups->len; g++)
            for (guint c = 0; c < ((GPtrArray *)groups->pdata[g])->len; c++)
                if (add_shared_row(&table, shelf, i, case_at(groups->pdata[g], c)) && !first)
                    first = case_at(groups->pdata[g], c);
    }
    page_heading(page, 2, "Side by side");
    if (!first) {
        page_paragraph(page, "No two of these runs have a case in common.");
        return;
    }
    add_plot(page, NULL, plot_of_devices(shelf, home, first), "devices");
    page_table(page, &table, "Median frame time of every case that two runs share");
}

static void add_provenance(Page *page, const Sheet *sheet) {
    const CaseRecord *first = case_at(sheet->cases, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) apis = g_hash_table_new(g_str_hash, g_str_equal);
    g_string_append_printf(text, "From %s", sheet->file);
    for (guint i = 0; i < sheet->cases->len; i++) {
        const CaseRecord *record = case_at(sheet->cases, i);
        if (record->driver[0] && g_hash_table_add(apis, (gpointer)record->api))
            g_string_append_printf(text, " · %s: %s", record->api, record->driver);
    }
    if (sheet->run->cpu[0] && !first->imported)
        g_string_append_printf(text, " · host: %s", sheet->run->cpu);
    page_paragraph(page, text->str);
    if (first->imported)
        page_note(page,
                  "These times are imported: another program measured them, and no picture was checked.");
    if (!sheet->run->complete)
        page_note(page, "This run stopped before its last case.");
    if (raster_caveat(first->device) && !sheet->is_second_api)
        page_note(page, raster_caveat(first->device));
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
            if (((GPtrArray *)methods->pdata[m])->len > 1)
                add_crossing(&table, methods->pdata[m], march);
    }
    if (table_rows(&table) < 2)
        return;
    page_heading(page, 3, "Where the rasterizers match march");
    page_paragraph(
        page, words("As fast is interpolated between the grids that were timed. As good is the coarsest of "
                    "them that reaches %d dB against the exact picture, as march must.",
                    EXACT_PSNR)
                  .text);
    page_table(page, &table, NULL);
}

static void add_time_plots(Page *page, const Sheet *sheet, Axis axis, const char *kind) {
    g_autoptr(GPtrArray) groups = cases_grouped(sheet->cases, BY_METHOD | BY_GRID | axis);
    for (guint i = 0, plots = 0; i < groups->len && plots < PLOTS_OF_A_KIND; i++) {
        if (!add_plot(page, sheet, plot_of_time(sheet, groups->pdata[i], axis), kind))
            continue;
        if (axis == BY_GRID)
            add_plot(page, sheet, plot_of_error(sheet, groups->pdata[i]), "error");
        plots++;
    }
}

static void add_frames(Page *page, const GPtrArray *settings) {
    g_auto(Table) table =
        table_new("frame\tmethod\t>median\t>p99\t>over march\t>with read-back\t>Mrays/s\t>FLIP\t>dB");
    bool has_foam_apart = false;
    for (guint i = 0; i < settings->len; i++) {
        const GPtrArray *group = settings->pdata[i];
        for (guint c = 0; c < group->len; c++) {
            const CaseRecord *record = case_at(group, c);
            has_foam_apart |= record->foam_apart;
            table_add(&table, c ? "" : words_for_setting(record, 0).text, words_for_method(record).text,
                      words_for_seconds(record->seconds.median).text,
                      words_for_seconds(record->seconds.p99).text,
                      words_for_ratio(record, case_by_method(group, "march")).text,
                      words_for_seconds(record->whole_seconds).text,
                      words_for_figure(record->items_per_second / 1e6).text,
                      words("%s%s", words_for_flip(record->flip).text, record->foam_apart ? " †" : "").text,
                      words_for_figure(record->psnr).text, NULL);
        }
    }
    page_table(page, &table,
               table_rows(&table) - 1 > MOST_OPEN_ROWS
                   ? words("All %u timed frames", table_rows(&table) - 1).text
                   : NULL);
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
    page_table(page, &table, NULL);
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
    if (table_rows(&table) > 1)
        page_heading(page, 3, "Failures and warnings");
    page_table(page, &table, NULL);
}

static void add_sheet(Page *page, const Sheet *sheet) {
    g_autoptr(GPtrArray) settings = cases_grouped(sheet->cases, BY_METHOD | BY_GRID);
    page_heading(page, 2, sheet->title);
    add_provenance(page, sheet);
    for (guint i = 0; i < settings->len; i++)
        if (add_plot(page, sheet, plot_of_methods(sheet, settings->pdata[i]), "methods"))
            break;
    add_time_plots(page, sheet, BY_WAVES, "waves");
    add_time_plots(page, sheet, BY_PIXELS, "pixels");
    add_time_plots(page, sheet, BY_GRID, "grid");
    add_crossings(page, settings);
    add_troubles(page, sheet);
    page_heading(page, 3, "Cases");
    add_frames(page, settings);
    add_other_work(page, sheet);
}

void report_write(Page *page, const Shelf *shelf, const GArray *verdicts) {
    page_paragraph(
        page, "Times are of one frame on the device, without read-back. FLIP is the perceived error against "
              "the exact picture: 0 is none. Methods are compared only within one device and one run.");
    add_runs(page, shelf);
    if (verdicts)
        add_verdicts(page, verdicts);
    if (shelf->sheets->len > 1)
        add_side_by_side(page, shelf);
    for (guint i = 0; i < shelf->sheets->len; i++)
        add_sheet(page, shelf->sheets->pdata[i]);
}
