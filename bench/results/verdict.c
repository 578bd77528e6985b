#include "bench/results/verdict.h"

#include "failure.h"

#include <math.h>

// Two runs of one build on one GPU differ by less than this, though by more than each run's own noise.
static const double TOLERANCE = 0.05;

const char *verdict_name(VerdictKind kind) {
    static const char *const NAMES[VERDICT_KINDS] = {"faster", "same", "too noisy", "slower",
                                                     "failed", "new",  "missing"};
    return NAMES[kind];
}

static Verdict judge(const Sheet *sheet, const CaseRecord *before, const CaseRecord *now) {
    Verdict verdict = {VERDICT_NEW, sheet, before, now, NAN, NAN};
    if (!before || case_record_failed(before))
        return verdict;
    if (!now || case_record_failed(now)) {
        verdict.kind = now ? VERDICT_FAILED : VERDICT_MISSING;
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

static void judge_sheet(GArray *verdicts, const Sheet *sheet, const Sheet *earlier) {
    for (guint i = 0; i < sheet->cases->len; i++) {
        const Verdict verdict =
            judge(sheet, sheet_find(earlier, sheet, case_at(sheet->cases, i)), case_at(sheet->cases, i));
        g_array_append_val(verdicts, verdict);
    }
    for (guint i = 0; earlier && i < earlier->cases->len; i++) {
        const Verdict verdict = judge(sheet, case_at(earlier->cases, i), NULL);
        if (verdict.kind == VERDICT_MISSING && !sheet_find(sheet, earlier, verdict.before))
            g_array_append_val(verdicts, verdict);
    }
}

static int count_of(const GArray *verdicts, VerdictKind kind) {
    int count = 0;
    for (guint i = 0; i < verdicts->len; i++)
        count += g_array_index(verdicts, Verdict, i).kind == kind;
    return count;
}

GArray *verdicts_of(const Shelf *shelf, const Shelf *baseline, trc_error *error) {
    g_autoptr(GArray) verdicts = g_array_new(FALSE, FALSE, sizeof(Verdict));
    for (guint i = 0; i < shelf->sheets->len; i++)
        judge_sheet(verdicts, shelf->sheets->pdata[i], counterpart(shelf->sheets->pdata[i], baseline));
    if (count_of(verdicts, VERDICT_NEW) + count_of(verdicts, VERDICT_MISSING) < (int)verdicts->len)
        return g_steal_pointer(&verdicts);
    trc_fail(
        error, TRC_ERROR_INPUT,
        "the baseline, from %s, has no case in common with these results; give a run of the same scene and "
        "axes on the same model of device and API",
        ((const Sheet *)baseline->sheets->pdata[0])->title);
    return NULL;
}

int verdicts_regressions(const GArray *verdicts) {
    return count_of(verdicts, VERDICT_SLOWER) + count_of(verdicts, VERDICT_FAILED);
}

static Words median_of(const CaseRecord *record) {
    return words_for_seconds(record ? record->seconds.median : NAN);
}

Table verdicts_table(const GArray *verdicts) {
    Table table = table_new("verdict\tdevice\tmethod\tframe\t>baseline\t>now\t>change\t>noise");
    for (guint i = 0; i < verdicts->len; i++) {
        const Verdict *verdict = &g_array_index(verdicts, Verdict, i);
        const CaseRecord *record = verdict->now ? verdict->now : verdict->before;
        const bool is_timed = !isnan(verdict->change);
        table_add(&table, verdict_name(verdict->kind), verdict->sheet->title, words_for_method(record).text,
                  words_for_setting(record, 0).text, median_of(verdict->before).text,
                  median_of(verdict->now).text,
                  is_timed ? words("%+.1f %%", 100 * verdict->change).text : "-",
                  is_timed ? words("%.1f %%", 100 * verdict->noise).text : "-", NULL);
    }
    return table;
}

Words verdicts_summary(const GArray *verdicts) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (VerdictKind kind = 0; kind < VERDICT_KINDS; kind++)
        if (count_of(verdicts, kind))
            g_string_append_printf(text, "%s%d %s", text->len ? ", " : "", count_of(verdicts, kind),
                                   verdict_name(kind));
    return words("%s", text->str);
}
