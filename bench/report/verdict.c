#include "bench/report/verdict.h"

#include "bench/run/plan.h"
#include "failure.h"

#include <math.h>

// Two runs of one build on one GPU differ by less than this, though by more than each run's own noise.
static const double TOLERANCE = 0.05;
// A p99 rests on a few frames, so it must move far more.
static const double P99_GROWTH = 2;
// A picture is worse when its FLIP has risen by both.
static const double FLIP_GROWTH = 1.5, FLIP_RISE = 0.002;

const char *const VERDICT_NAMES[VERDICT_KINDS] = {"faster",  "same",   "too noisy",  "new",
                                                  "retired", "slower", "slower p99", "worse picture",
                                                  "failed",  "missing"};

static Verdict judge(const Sheet *sheet, const CaseRecord *before, const CaseRecord *now) {
    Verdict verdict = {VERDICT_NEW, sheet, before, now, NAN, NAN};
    if (!before || case_record_failed(before))
        return verdict;
    if (case_record_failed(now)) {
        verdict.kind = VERDICT_FAILED;
        return verdict;
    }
    const double ratio = now->seconds.median / before->seconds.median;
    verdict.change = ratio - 1;
    verdict.noise = hypot(fmax(before->seconds.noise, 0), fmax(now->seconds.noise, 0)); // fmax drops a NAN
    const double size = fmax(ratio, 1 / ratio) - 1;
    if (size > TOLERANCE + verdict.noise)
        verdict.kind = ratio > 1 ? VERDICT_SLOWER : VERDICT_FASTER;
    else
        verdict.kind = size <= TOLERANCE && verdict.noise <= TOLERANCE ? VERDICT_SAME : VERDICT_TOO_NOISY;
    // Version 0.1 took march's picture as the exact one, and so gave it no error.
    const bool was_judged = before->flip > 0 || !g_str_equal(before->method, "march");
    if (was_judged && now->flip >= FLIP_GROWTH * before->flip && now->flip >= before->flip + FLIP_RISE)
        verdict.kind = VERDICT_WORSE_PICTURE;
    else if (verdict.kind != VERDICT_SLOWER && now->seconds.p99 > P99_GROWTH * before->seconds.p99)
        verdict.kind = VERDICT_SLOWER_P99;
    return verdict;
}

// The baseline's sheet of the same model and API; of several, the one in the same slot.
static const Sheet *counterpart(const Sheet *sheet, const Shelf *baseline) {
    const CaseRecord *ours = case_at(sheet->cases, 0);
    const Sheet *found = NULL;
    for (guint i = 0; i < baseline->sheets->len; i++) {
        const Sheet *other = baseline->sheets->pdata[i];
        const CaseRecord *theirs = case_at(other->cases, 0);
        if (g_str_equal(ours->device, theirs->device) && ours->imported == theirs->imported &&
            cases_share_api(ours, theirs) && (!found || g_str_equal(ours->device_id, theirs->device_id)))
            found = other;
    }
    return found;
}

// A run of another suite need not have a case that some other run has.
static bool is_missing(const CaseRecord *before, const Sheet *earlier, const Sheet *sheet,
                       const GPtrArray *heirs) {
    const bool is_rerun =
        suite_find(earlier->run->suite, NULL) && g_str_equal(sheet->run->suite, earlier->run->suite);
    bool found = sheet != earlier && sheet_find(sheet, earlier, before);
    for (guint i = 0; !is_rerun && i < heirs->len; i++)
        found = found || sheet_find(heirs->pdata[i], earlier, before);
    return !found && !case_record_failed(before);
}

// Adds the cases of the baseline's sheet that `heirs`, the sheets that are judged against it, lack.
static bool add_missing(GArray *verdicts, const Sheet *earlier, const GPtrArray *heirs, trc_error *error) {
    const Suite *suite = suite_find(earlier->run->suite, NULL);
    g_autoptr(GArray) current =
        suite ? suite_records(earlier->is_second_api && suite->by_opencl ? suite->by_opencl : suite, error)
              : NULL;
    if (suite && !current)
        return false;
    for (guint i = 0; i < earlier->cases->len; i++) {
        const CaseRecord *before = case_at(earlier->cases, i);
        bool is_retired = suite != NULL;
        for (guint c = 0; is_retired && c < current->len; c++)
            is_retired = !cases_match(before, &g_array_index(current, CaseRecord, c), BY_VERSION);
        for (guint h = 0; h < MAX(heirs->len, 1); h++) {
            const Sheet *sheet = heirs->len ? heirs->pdata[h] : earlier;
            const Verdict verdict = {
                is_retired ? VERDICT_RETIRED : VERDICT_MISSING, sheet, before, NULL, NAN, NAN};
            if (is_missing(before, earlier, sheet, heirs))
                g_array_append_val(verdicts, verdict);
        }
    }
    return true;
}

static int count_of(const GArray *verdicts, VerdictKind kind) {
    int count = 0;
    for (guint i = 0; i < verdicts->len; i++)
        count += g_array_index(verdicts, Verdict, i).kind == kind;
    return count;
}

GArray *verdicts_of(const Shelf *shelf, const Shelf *baseline, trc_error *error) {
    g_autoptr(GArray) verdicts = g_array_new(FALSE, FALSE, sizeof(Verdict));
    g_autoptr(GHashTable) rerun = g_hash_table_new(NULL, NULL); // the baseline's runs that have a counterpart
    for (guint i = 0; i < shelf->sheets->len; i++) {
        const Sheet *sheet = shelf->sheets->pdata[i];
        const Sheet *earlier = counterpart(sheet, baseline);
        g_hash_table_add(rerun, earlier ? (void *)earlier->run : NULL);
        for (guint c = 0; c < sheet->cases->len; c++) {
            const CaseRecord *now = case_at(sheet->cases, c);
            const Verdict verdict = judge(sheet, sheet_find(earlier, sheet, now), now);
            g_array_append_val(verdicts, verdict);
        }
    }
    if (count_of(verdicts, VERDICT_NEW) == (int)verdicts->len) {
        trc_fail(error, TRC_ERROR_INPUT,
                 "the baseline, from %s, has no case in common with these results; give a run of the same "
                 "scene and axes on the same model of device and API, or set different devices side by side "
                 "with --relative-to",
                 ((const Sheet *)baseline->sheets->pdata[0])->title);
        return NULL;
    }
    for (guint b = 0; b < baseline->sheets->len; b++) {
        const Sheet *earlier = baseline->sheets->pdata[b];
        g_autoptr(GPtrArray) heirs = g_ptr_array_new();
        for (guint i = 0; i < shelf->sheets->len; i++)
            if (counterpart(shelf->sheets->pdata[i], baseline) == earlier)
                g_ptr_array_add(heirs, shelf->sheets->pdata[i]);
        if (g_hash_table_contains(rerun, earlier->run) && !add_missing(verdicts, earlier, heirs, error))
            return NULL;
    }
    return g_steal_pointer(&verdicts);
}

int verdicts_regressions(const GArray *verdicts) {
    int count = 0;
    for (VerdictKind kind = VERDICT_SLOWER; kind < VERDICT_KINDS; kind++)
        count += count_of(verdicts, kind);
    return count;
}

// What a verdict rests on, if not the median.
static Words grounds_of(const Verdict *verdict) {
    if (verdict->kind == VERDICT_SLOWER_P99)
        return words("p99 from %s to %s", words_for_seconds(verdict->before->seconds.p99).text,
                     words_for_seconds(verdict->now->seconds.p99).text);
    if (verdict->kind == VERDICT_WORSE_PICTURE)
        return words("FLIP from %s to %s", words_for_flip(verdict->before->flip).text,
                     words_for_flip(verdict->now->flip).text);
    return words("%s", "");
}

static Words median_of(const CaseRecord *record) {
    return words_for_seconds(record ? record->seconds.median : NAN);
}

Table verdicts_table(const GArray *verdicts) {
    Table table = table_new("verdict\tdevice\tmethod\tframe\t>baseline\t>now\t>change\t>noise\t");
    for (guint i = 0; i < verdicts->len; i++) {
        const Verdict *verdict = &g_array_index(verdicts, Verdict, i);
        const CaseRecord *record = verdict->now ? verdict->now : verdict->before;
        const bool is_timed = !isnan(verdict->change);
        table_add(&table, VERDICT_NAMES[verdict->kind], verdict->sheet->title, words_for_method(record).text,
                  words_for_setting(record, 0).text, median_of(verdict->before).text,
                  median_of(verdict->now).text,
                  is_timed ? words("%+.1f %%", 100 * verdict->change).text : "-",
                  is_timed ? words("%.1f %%", 100 * verdict->noise).text : "-",
                  verdict->now ? grounds_of(verdict).text : "", NULL);
    }
    return table;
}

Words verdicts_summary(const GArray *verdicts) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (VerdictKind kind = 0; kind < VERDICT_KINDS; kind++)
        if (count_of(verdicts, kind))
            g_string_append_printf(text, "%s%d %s", text->len ? ", " : "", count_of(verdicts, kind),
                                   VERDICT_NAMES[kind]);
    return words("%s", text->str);
}

char *verdicts_drivers(const GArray *verdicts) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < verdicts->len; i++) {
        const Verdict *verdict = &g_array_index(verdicts, Verdict, i);
        if (isnan(verdict->change) || g_str_equal(verdict->before->driver, verdict->now->driver))
            continue;
        g_autofree char *line =
            one_line(words("The %s driver of %s changed from \"%s\" to \"%s\".", verdict->now->api,
                           verdict->sheet->title, verdict->before->driver, verdict->now->driver)
                         .text);
        if (!strstr(text->str, line))
            g_string_append_printf(text, "%s\n", line);
    }
    return g_string_free(text, FALSE);
}
