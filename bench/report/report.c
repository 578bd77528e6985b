// What a report says, and in what order.
#include "bench/report/report.h"

#include "bench/report/raster_caveat.h"

#include <math.h>

enum { LEAST_PLOTTED_SIZES = 3 };

// Takes the plot, which may be NULL, and says whether there was one.
static bool add_plot(Page *page, Plot *plot, const char *name) {
    g_autoptr(Plot) owned = plot;
    if (owned)
        page_plot(page, owned, name);
    return owned != NULL;
}

static void add_heading(GString *headings, const char *text) {
    g_autofree char *line = one_line(text);
    g_string_append_printf(headings, "\t>%s", line);
}

static void add_scores(Page *page, const Field *field, const GArray *ranking) {
    const Score *best = &standing_at(ranking, 0)->sheet->score;
    const Score *reference = &ranking_reference(field, ranking)->sheet->score;
    g_autoptr(GString) headings = g_string_new("device\tAPI\t>score\t>relative");
    for (size_t part = 0; part < best->part_count; part++)
        add_heading(headings, best->parts[part].name);
    g_auto(Table) table = table_new(g_string_append(headings, "\t>watts\t>a frame")->str);
    for (guint i = 0; i < ranking->len; i++) {
        const Score *score = &standing_at(ranking, i)->sheet->score;
        table_add(&table, standing_at(ranking, i)->contender->title, score->first->api,
                  words_for_figure(score->value).text,
                  words("%s×", words_for_figure(score->value / reference->value).text).text, NULL);
        for (size_t part = 0; part < best->part_count; part++)
            table_add(&table, words_for_figure(score_part(score, best->parts[part].name)).text, NULL);
        table_add(&table, words_for_figure(score->watts).text, words_for_joules(score->joules).text, NULL);
    }
    if (!add_plot(page, plot_of_scores(field, ranking), "scores") || page->format == PAGE_MARKDOWN)
        page_paragraph(page, words("Scores in %s:", words_for_ranking(ranking).text).text);
    page_table(page, &table);
}

static void add_verdicts(Page *page, const GArray *verdicts) {
    page_heading(page, 2, "Against the baseline");
    (verdicts_regressions(verdicts) ? page_note : page_paragraph)(
        page, words("%s.", verdicts_summary(verdicts).text).text);
    g_autofree char *drivers = verdicts_drivers(verdicts);
    if (*drivers)
        page_note(page, g_strchomp(drivers));
    g_auto(Table) table = verdicts_table(verdicts);
    page_table(page, &table);
}

static Words words_for_pace(Pace pace) {
    const Words range =
        words(" (%s to %s)", words_for_figure(pace.least).text, words_for_figure(pace.most).text);
    return pace.frames ? words("%s× %s%s", words_for_figure(pace.mean).text,
                               words_for_method(pace.most_at).text, pace.frames > 1 ? range.text : "")
                       : words("-");
}

static const char *raster_remark(Pace raster) {
    if (!raster.frames)
        return "";
    if (!raster.most_at->is_gpu)
        return ", in software";
    return raster_caveat(raster.most_at->device) ? ", vestigial" : "";
}

// The findings give these for one device.
static void add_march_tables(Page *page, const Field *field) {
    g_auto(Table) paces = table_new("device\tspeed over the compute rasterizer\tspeed over the hardware's");
    g_auto(Table) fits = table_new("device\tfits 60 frames a second\tfits 120");
    for (guint i = 0; i < field->contenders->len; i++) {
        const Contender *contender = field->contenders->pdata[i];
        const Sheet *sheet = contender->lead;
        const Pace grid = pace_over_method(sheet, "grid"), raster = pace_over_method(sheet, "raster");
        if (grid.frames || raster.frames)
            table_add(&paces, contender->title, words_for_pace(grid).text,
                      words("%s%s", words_for_pace(raster).text, raster_remark(raster)).text, NULL);
        const CaseRecord *march = usual_march(sheet);
        const Words at_60 = words_for_fit(sheet, 60), at_120 = words_for_fit(sheet, 120);
        if (march)
            table_add(&fits, contender->title, words("%s: %s", march->scene, at_60.text).text,
                      g_str_equal(at_60.text, at_120.text) ? "the same" : at_120.text, NULL);
    }
    if (field->contenders->len < 2 || table_rows(&fits) < 2)
        return;
    page_heading(page, 2, "march on each device");
    page_table(page, &paces);
    page_paragraph(page, "The heaviest of the timed frames whose p99 fits:");
    page_table(page, &fits);
    add_plot(page, plot_of_devices(field), "devices");
}

static guint most_alike(const GPtrArray *group, Axis axis) {
    g_autoptr(GPtrArray) lines = cases_grouped(group, axis);
    guint most = 0;
    for (guint i = 0; i < lines->len; i++)
        most = MAX(most, ((GPtrArray *)lines->pdata[i])->len);
    return most;
}

// Of the most usual group that has `least` steps along the axis.
static bool add_axis_plot(Page *page, const Sheet *sheet, Axis axis, guint least, const char *name) {
    g_autoptr(GPtrArray) groups = cases_grouped(sheet->cases, BY_METHOD | BY_GRID | axis);
    for (guint i = 0; i < groups->len; i++) {
        const GPtrArray *group = groups->pdata[i];
        if (most_alike(group, axis) < least)
            continue;
        Plot *error = axis == BY_GRID ? plot_of_error(sheet, group) : NULL; // it shows the times too
        return add_plot(page, error ? error : plot_of_time(sheet, group, axis), name);
    }
    return false;
}

static void add_method_plots(Page *page, const Contender *contender) {
    const Sheet *sheet = contender->lead;
    g_autoptr(GPtrArray) settings = cases_grouped(sheet->cases, BY_METHOD | BY_GRID);
    const gsize before = page->text->len;
    page_heading(page, 2, words("The methods on %s", contender->title).text);
    const gsize empty = page->text->len;
    bool plotted = add_axis_plot(page, sheet, BY_WAVES, 2, "waves");
    plotted |= add_axis_plot(page, sheet, BY_GRID, 2, "grid");
    plotted |= add_axis_plot(page, sheet, BY_PIXELS, plotted ? LEAST_PLOTTED_SIZES : 2, "pixels");
    for (guint i = 0; !plotted && i < settings->len; i++)
        plotted = add_plot(page, plot_of_methods(sheet, settings->pdata[i]), "methods");
    if (page->text->len == empty)
        g_string_truncate(page->text, before);
}

static Words shared_cell(const CaseRecord *record, const CaseRecord *reference) {
    if (!record || case_record_failed(record))
        return words("%s", record ? "failed" : "-");
    if (!reference || record == reference)
        return words_for_seconds(record->seconds.median);
    return words("%s×", words_for_figure(reference->seconds.median / record->seconds.median).text);
}

// Adds a row for the case, if it is the one that stands for the first of at least two devices that have it.
static void add_shared_row(Table *table, const Field *field, const Sheet *home, const CaseRecord *like) {
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    int holders = 0;
    for (guint i = 0; i < field->contenders->len; i++) {
        const CaseRecord *record = contender_find(field->contenders->pdata[i], home, like);
        if (record && holders++ == 0 && record != like)
            return;
        g_ptr_array_add(found, (gpointer)record);
    }
    const CaseRecord *reference = field->is_chosen ? contender_find(field->reference, home, like) : NULL;
    if (holders < 2 || (field->is_chosen && (!reference || case_record_failed(reference))))
        return;
    table_add(table, words_for_setting(like, 0).text, words_for_method(like).text, NULL);
    for (guint i = 0; i < found->len; i++)
        table_add(table, shared_cell(found->pdata[i], reference).text, NULL);
}

static void add_shared_rows(Table *table, const Field *field, const Sheet *sheet) {
    g_autoptr(GPtrArray) groups = cases_grouped(sheet->cases, BY_METHOD | BY_GRID);
    for (guint g = 0; g < groups->len; g++)
        for (guint c = 0; c < ((GPtrArray *)groups->pdata[g])->len; c++)
            add_shared_row(table, field, sheet, case_at(groups->pdata[g], c));
}

static void add_side_by_side(Page *page, const Field *field) {
    g_autoptr(GString) headings = g_string_new("frame\tmethod");
    for (guint i = 0; i < field->contenders->len; i++)
        add_heading(headings, ((const Contender *)field->contenders->pdata[i])->title);
    g_auto(Table) table = table_new(headings->str);
    for (guint i = 0; i < field->contenders->len; i++) {
        const Contender *contender = field->contenders->pdata[i];
        for (guint s = 0; s < contender->sheets->len; s++)
            add_shared_rows(&table, field, contender->sheets->pdata[s]);
    }
    if (table_rows(&table) < 2) {
        page_paragraph(
            page, field->is_chosen
                      ? words("No other device has a case in common with %s.", field->reference->title).text
                      : "No two of these devices have a case in common.");
        return;
    }
    page_fold(page, field->is_chosen ? words("Side by side: speed over %s", field->reference->title).text
                                     : "Side by side: every case that two devices share");
    page_table(page, &table);
    page_unfold(page);
}

void report_write(Page *page, const Field *field, const GArray *verdicts) {
    findings_write(page, field);
    // With no two scores to compare, or a chosen device that has none, the shared frames must do.
    const GArray *first = field->rankings->len ? field->rankings->pdata[0] : NULL;
    if (!first || first->len < 2 || ranking_reference(field, first)->contender != field->reference)
        add_plot(page, plot_of_paces(field), "speeds");
    for (guint i = 0; i < field->rankings->len; i++)
        add_scores(page, field, field->rankings->pdata[i]);
    if (verdicts)
        add_verdicts(page, verdicts);
    add_march_tables(page, field);
    add_method_plots(page, field->reference);
    page_heading(page, 2, "Every case");
    page_paragraph(
        page, "Times are of one frame on the device, without read-back. FLIP is the perceived error against "
              "the exact picture: 0 is none. Methods are compared only within one device and one run.");
    if (field->contenders->len > 1)
        add_side_by_side(page, field);
    for (guint i = 0; i < field->contenders->len; i++)
        details_write(page, field->contenders->pdata[i]);
}
