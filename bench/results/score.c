#include "bench/results/score.h"

#include <math.h>

static bool counts_toward(const CaseRecord *record, const Score *score) {
    return case_records_share_device(record, score->first) &&
           g_str_equal(record->score_set, score->first->score_set);
}

static size_t part_index(Score *score, const char *name) {
    size_t index = 0;
    while (index < score->part_count && !g_str_equal(score->parts[index].name, name))
        index++;
    if (index == score->part_count && index < MOST_SCORE_PARTS)
        score->parts[score->part_count++].name = name;
    return index;
}

static Score score_from(const RunRecord *run, const CaseRecord *first) {
    Score score = {.first = first};
    // Sums of logarithms.
    double rates = 0, watts = 0, joules = 0, part_rates[MOST_SCORE_PARTS + 1] = {0};
    int part_cases[MOST_SCORE_PARTS + 1] = {0};
    for (size_t i = 0; i < run->cases->len; i++) {
        const CaseRecord *record = results_case(run, i);
        if (!counts_toward(record, &score) || case_record_failed(record))
            continue;
        const size_t part = part_index(&score, record->score_part);
        score.passed++;
        part_cases[part]++;
        rates -= log(record->seconds.median);
        part_rates[part] -= log(record->seconds.median);
        watts += log(record->watts);
        joules += log(record->joules);
    }
    const double count = score.passed == first->score_cases ? (double)score.passed : NAN;
    score.value = exp(rates / count);
    score.watts = exp(watts / count);
    score.joules = exp(joules / count);
    score.part_count = isnan(score.value) ? 0 : score.part_count;
    for (size_t i = 0; i < score.part_count; i++)
        score.parts[i].value = exp(part_rates[i] / part_cases[i]);
    return score;
}

GArray *scores_of(const RunRecord *run) {
    GArray *scores = g_array_new(FALSE, FALSE, sizeof(Score));
    for (size_t i = 0; i < run->cases->len; i++) {
        const CaseRecord *record = results_case(run, i);
        bool is_new = record->score_set[0];
        for (guint s = 0; is_new && s < scores->len; s++)
            is_new = !counts_toward(record, &g_array_index(scores, Score, s));
        if (!is_new)
            continue;
        const Score score = score_from(run, record);
        g_array_append_val(scores, score);
    }
    return scores;
}

double score_part(const Score *score, const char *name) {
    for (size_t i = 0; i < score->part_count; i++)
        if (g_str_equal(score->parts[i].name, name))
            return score->parts[i].value;
    return NAN;
}

// json_real gives NULL for NAN, which packs as null.
json_t *score_json(const Score *score) {
    json_t *parts = json_object();
    for (size_t i = 0; i < score->part_count; i++)
        json_object_set_new(parts, score->parts[i].name, json_real(score->parts[i].value));
    return json_pack("{so? ss? so so? so?}", "score", json_real(score->value), "score_set",
                     score->first ? score->first->score_set : NULL, "score_parts", parts, "score_watts",
                     json_real(score->watts), "score_joules", json_real(score->joules));
}
