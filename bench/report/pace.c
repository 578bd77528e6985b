#include "bench/report/pace.h"

#include <math.h>

static const Pace NO_PACE = {.mean = NAN, .least = INFINITY};

static void pace_add(Pace *pace, const CaseRecord *ours, const CaseRecord *theirs) {
    if (!ours || !case_is_timed_frame(ours) || !case_is_timed_frame(theirs))
        return;
    const double ratio = theirs->seconds.median / ours->seconds.median;
    pace->mean = pace->frames++ ? pace->mean * pow(ratio / pace->mean, 1.0 / pace->frames) : ratio;
    if (ratio < pace->least) {
        pace->least = ratio;
        pace->least_at = theirs;
    }
    if (ratio > pace->most) {
        pace->most = ratio;
        pace->most_at = theirs;
    }
}

static bool is_by(const CaseRecord *record, const char *method) {
    return g_str_equal(record->method, method);
}

Pace pace_over_device(const Contender *contender, const Contender *other) {
    Pace by_march = NO_PACE, by_any = NO_PACE;
    for (guint s = 0; s < other->sheets->len; s++) {
        const Sheet *sheet = other->sheets->pdata[s];
        for (guint i = 0; i < sheet->cases->len; i++) {
            const CaseRecord *theirs = case_at(sheet->cases, i);
            if (contender_find(other, sheet, theirs) == theirs)
                pace_add(is_by(theirs, "march") ? &by_march : &by_any,
                         contender_find(contender, sheet, theirs), theirs);
        }
    }
    return by_march.frames ? by_march : by_any;
}

Pace pace_over_method(const Sheet *sheet, const char *method) {
    Pace pace = NO_PACE;
    g_autoptr(GPtrArray) settings = cases_grouped(sheet->cases, BY_METHOD | BY_GRID);
    for (guint i = 0; i < settings->len; i++) {
        const CaseRecord *any = case_by_method(settings->pdata[i], method);
        const CaseRecord *rival = any ? case_at_usual_grid(settings->pdata[i], any) : NULL;
        if (rival && !rival->other_sea && (!pace.most_at || rival->grid == pace.most_at->grid))
            pace_add(&pace, case_by_method(settings->pdata[i], "march"), rival);
    }
    return pace;
}

static double pixels_of(const CaseRecord *record) {
    return (double)record->width * record->height;
}

static bool fits(const CaseRecord *record, double fps) {
    return record->seconds.p99 <= 1 / fps;
}

static GPtrArray *heaviest_of(const GPtrArray *cases, double fps) {
    GPtrArray *heaviest = g_ptr_array_new();
    // They come by waves, then pixels. So from the end, one is unbeaten only if it has the most pixels yet.
    double most = 0;
    for (guint i = cases->len; i-- > 0;)
        if (fits(case_at(cases, i), fps) && pixels_of(case_at(cases, i)) > most) {
            most = pixels_of(case_at(cases, i));
            g_ptr_array_add(heaviest, cases->pdata[i]);
        }
    return heaviest;
}

const CaseRecord *usual_march(const Sheet *sheet) {
    g_autoptr(GPtrArray) groups = cases_grouped(sheet->cases, 0);
    for (guint i = 0; i < groups->len; i++)
        if (is_by(case_at(groups->pdata[i], 0), "march"))
            return case_at(groups->pdata[i], 0);
    return NULL;
}

GPtrArray *heaviest_that_fit(const Sheet *sheet, double fps) {
    const CaseRecord *march = usual_march(sheet);
    g_autoptr(GPtrArray) groups = cases_grouped(sheet->cases, BY_WAVES | BY_PIXELS);
    for (guint i = 0; march && i < groups->len; i++)
        if (g_ptr_array_find(groups->pdata[i], march, NULL))
            return heaviest_of(groups->pdata[i], fps);
    return NULL;
}
