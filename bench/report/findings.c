// The sentences that open a report.
#include "bench/report/report.h"

#include "bench/report/raster_caveat.h"

#include <math.h>

static const double SAME_SPEED = 1.02; // two runs on one device differ by less

static Words words_for_speed(double ratio) {
    return fmax(ratio, 1 / ratio) < SAME_SPEED ? words("about as fast as")
                                               : words("%s times as fast as", words_for_figure(ratio).text);
}

// Ends a sentence that has given the pace's mean.
static void add_range(GString *text, const Pace *pace) {
    if (pace->frames == 1) {
        g_string_append_printf(text, " at %s. ", words_for_setting(pace->most_at, 0).text);
        return;
    }
    g_string_append_printf(text, " over %d frames: from %s times (%s) to %s (%s). ", pace->frames,
                           words_for_figure(pace->least).text, words_for_setting(pace->least_at, 0).text,
                           words_for_figure(pace->most).text, words_for_setting(pace->most_at, 0).text);
}

static void add_parts(GString *text, const Standing *best, const Standing *rival) {
    const Score *ours = &best->sheet->score, *theirs = &rival->sheet->score;
    ScorePart most = {"", 0}, least = {"", INFINITY};
    for (size_t i = 0; i < ours->part_count; i++) {
        const ScorePart ratio = {ours->parts[i].name,
                                 ours->parts[i].value / score_part(theirs, ours->parts[i].name)};
        most = ratio.value > most.value ? ratio : most;
        least = ratio.value < least.value ? ratio : least;
    }
    if (most.value > SAME_SPEED * least.value)
        g_string_append_printf(text, "Against %s it does best on %s (%s×) and worst on %s (%s×). ",
                               rival->contender->title, most.name, words_for_figure(most.value).text,
                               least.name, words_for_figure(least.value).text);
}

static void add_thriftiest(GString *text, const GArray *ranking) {
    const Standing *least = NULL;
    int measured = 0;
    for (guint i = 0; i < ranking->len; i++) {
        const Standing *standing = standing_at(ranking, i);
        measured += !isnan(standing->sheet->score.joules);
        if (standing->sheet->score.joules < (least ? least->sheet->score.joules : INFINITY))
            least = standing;
    }
    if (least)
        g_string_append_printf(text, "%s takes %s%s a frame, at %s W. ", least->contender->title,
                               measured > 1 ? "the least energy: " : "",
                               words_for_joules(least->sheet->score.joules).text,
                               words_for_figure(least->sheet->score.watts).text);
}

static void add_ranking(GString *text, const Field *field, const GArray *ranking) {
    const Standing *best = standing_at(ranking, 0), *last = standing_at(ranking, ranking->len - 1);
    const double score = best->sheet->score.value;
    if (field->rankings->len > 1)
        g_string_append_printf(text, "In %s, ", words_for_ranking(ranking).text);
    g_string_append_printf(text, "%s %s %s", best->contender->title,
                           best == last ? "scores" : "leads with a score of", words_for_figure(score).text);
    const Standing *rival = ranking_reference(field, ranking);
    rival += rival == best && best != last;
    if (rival != best)
        g_string_append_printf(text, ". It is %s %s", words_for_speed(score / rival->sheet->score.value).text,
                               rival->contender->title);
    if (last != rival)
        g_string_append_printf(text, ", and %s the slowest, %s",
                               words_for_speed(score / last->sheet->score.value).text,
                               last->contender->title);
    g_string_append(text, ". ");
    if (rival != best)
        add_parts(text, best, rival);
    add_thriftiest(text, ranking);
}

static bool is_ranked_with(const Field *field, const Contender *one, const Contender *other) {
    for (guint r = 0; r < field->rankings->len; r++) {
        const GArray *ranking = field->rankings->pdata[r];
        int found = 0;
        for (guint i = 0; i < ranking->len; i++)
            found +=
                (standing_at(ranking, i)->contender == one) + (standing_at(ranking, i)->contender == other);
        if (found == 2)
            return true;
    }
    return false;
}

// Of the first few devices that no score compares with the reference.
static void add_unranked(GString *text, const Field *field) {
    enum { MOST_TOLD = 2 };
    for (guint i = 0, told = 0; i < field->contenders->len && told < MOST_TOLD; i++) {
        const Contender *fast = field->contenders->pdata[i], *slow = field->reference;
        if (fast == slow || is_ranked_with(field, fast, slow) || !contenders_share_version(fast, slow))
            continue;
        if (pace_over_device(fast, slow).mean < 1) {
            slow = fast;
            fast = field->reference;
        }
        const Pace pace = pace_over_device(fast, slow);
        if (!pace.frames)
            continue;
        g_string_append_printf(text, "%s is %s %s", fast->title, words_for_speed(pace.mean).text,
                               slow->title);
        add_range(text, &pace);
        told++;
    }
}

static void add_unscored(GString *text, const Field *field) {
    const Contender *first = NULL;
    int count = 0;
    for (guint i = field->contenders->len; i-- > 0;)
        if (!is_ranked_with(field, field->contenders->pdata[i], field->contenders->pdata[i])) {
            first = field->contenders->pdata[i];
            count++;
        }
    if (first)
        g_string_append_printf(text, "%s%s no score; trochoid bench --suite score makes one.", first->title,
                               count == 1 ? " has" : words(" and %d more have", count - 1).text);
}

static void add_methods(GString *text, const Contender *contender) {
    for (const char *const *method = (const char *[]){"grid", "raster", NULL}; *method; method++) {
        const Pace pace = pace_over_method(contender->lead, *method);
        if (!pace.frames)
            continue;
        const bool is_first = text->len == 0;
        if (is_first)
            g_string_append_printf(text, "On %s, ", contender->title);
        g_string_append_printf(text, "%s is %s %s", is_first ? "march" : "It",
                               words_for_speed(pace.mean).text, words_for_method(pace.most_at).text);
        if (is_first)
            add_range(text, &pace);
        else if (!pace.most_at->is_gpu)
            g_string_append(text, ", which runs in software here.");
        else
            g_string_append(text, raster_caveat(pace.most_at->device)
                                      ? ", for which this GPU has little hardware."
                                      : ".");
    }
}

Words words_for_fit(const Sheet *sheet, double fps) {
    g_autoptr(GPtrArray) heaviest = heaviest_that_fit(sheet, fps);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; heaviest && i < heaviest->len; i++)
        g_string_append_printf(text, "%s%s at %s", i ? ", or " : "",
                               words_for_waves(case_at(heaviest, i)->waves).text,
                               words_for_size(case_at(heaviest, i)).text);
    return words("%s", !heaviest ? "-" : text->len ? text->str : "nothing");
}

static void add_fit(GString *text, const Contender *contender) {
    const CaseRecord *march = usual_march(contender->lead);
    if (!march)
        return;
    const Words at_60 = words_for_fit(contender->lead, 60), at_120 = words_for_fit(contender->lead, 120);
    if (text->len == 0)
        g_string_append_printf(text, "Of the frames of %s that march was timed on, ", march->scene);
    if (g_str_equal(at_60.text, at_120.text))
        g_string_append_printf(text, "%s fits %s into both 60 and 120 frames a second. ", contender->title,
                               at_60.text);
    else
        g_string_append_printf(text, "%s fits %s into 60 frames a second, and %s into 120. ",
                               contender->title, at_60.text, at_120.text);
}

static void end_paragraph(Page *page, GString *text) {
    if (text->len)
        page_paragraph(page, g_strchomp(text->str));
    g_string_truncate(text, 0);
}

void findings_write(Page *page, const Field *field) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < field->rankings->len; i++)
        add_ranking(text, field, field->rankings->pdata[i]);
    add_unranked(text, field);
    add_unscored(text, field);
    end_paragraph(page, text);
    add_methods(text, field->reference);
    end_paragraph(page, text);
    add_fit(text, field->reference);
    end_paragraph(page, text);
}
