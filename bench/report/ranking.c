#include "bench/report/ranking.h"

#include "failure.h"

#include <math.h>
#include <string.h>

static const CaseRecord *first_case(const Sheet *sheet) {
    return case_at(sheet->cases, 0);
}

static void contender_free(gpointer data) {
    Contender *contender = data;
    g_free(contender->title);
    g_ptr_array_unref(contender->sheets);
    g_free(contender);
}

void field_free(Field *field) {
    g_ptr_array_unref(field->rankings);
    g_ptr_array_unref(field->contenders);
    g_free(field);
}

// It tells apart all that must not share a row: twin cards in one machine, and versions. Of several
// versions, this program's own goes unnamed.
static char *contender_title(const Shelf *shelf, const Sheet *sheet) {
    int card = 1;
    bool has_versions = false;
    for (guint i = 0; i < shelf->sheets->len; i++) {
        const Sheet *other = shelf->sheets->pdata[i];
        const CaseRecord *ours = first_case(sheet), *theirs = first_case(other);
        has_versions |= !g_str_equal(other->run->version, sheet->run->version);
        card += other->run == sheet->run && g_str_equal(theirs->device, ours->device) &&
                cases_share_api(theirs, ours) && theirs < ours;
    }
    const bool names_version = has_versions && !g_str_equal(sheet->run->version, trc_version());
    return g_strconcat(words_for_device(sheet).text, card > 1 ? words(" · card %d", card).text : "",
                       names_version ? words(" · v%s", sheet->run->version).text : "", NULL);
}

static int newest_first(gconstpointer a, gconstpointer b) {
    return strcmp((*(Sheet *const *)b)->run->date, (*(Sheet *const *)a)->run->date);
}

static bool leads(const Sheet *sheet, const Sheet *lead) {
    const CaseRecord *ours = first_case(sheet), *theirs = first_case(lead);
    if (ours->imported != theirs->imported)
        return theirs->imported;
    if (sheet->cases->len != lead->cases->len)
        return sheet->cases->len > lead->cases->len;
    return !cases_share_api(ours, theirs) && g_str_has_prefix(ours->device_id, "cuda:");
}

static void gather(Field *field, const Shelf *shelf) {
    g_autoptr(GHashTable) titled = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < shelf->sheets->len; i++) {
        g_autofree char *title = contender_title(shelf, shelf->sheets->pdata[i]);
        Contender *contender = g_hash_table_lookup(titled, title);
        if (!contender) {
            contender = g_new(Contender, 1);
            *contender = (Contender){g_steal_pointer(&title), g_ptr_array_new(), NULL};
            g_hash_table_insert(titled, contender->title, contender);
            g_ptr_array_add(field->contenders, contender);
        }
        g_ptr_array_add(contender->sheets, shelf->sheets->pdata[i]);
    }
    for (guint i = 0; i < field->contenders->len; i++) {
        Contender *contender = field->contenders->pdata[i];
        g_ptr_array_sort(contender->sheets, newest_first);
        for (guint s = 0; s < contender->sheets->len; s++)
            if (!contender->lead || leads(contender->sheets->pdata[s], contender->lead))
                contender->lead = contender->sheets->pdata[s];
    }
}

static bool rank_together(const Sheet *one, const Sheet *other) {
    return !isnan(one->score.value) && !isnan(other->score.value) &&
           g_str_equal(one->score.first->score_set, other->score.first->score_set) &&
           g_str_equal(one->run->version, other->run->version);
}

static bool is_superseded(const Contender *contender, guint index) {
    const Sheet *sheet = contender->sheets->pdata[index];
    for (guint i = 0; i < index; i++)
        if (rank_together(contender->sheets->pdata[i], sheet) &&
            cases_share_api(first_case(contender->sheets->pdata[i]), first_case(sheet)))
            return true;
    return false;
}

static void enter(Field *field, Standing standing) {
    guint index = 0;
    while (index < field->rankings->len &&
           !rank_together(standing_at(field->rankings->pdata[index], 0)->sheet, standing.sheet))
        index++;
    if (index == field->rankings->len)
        g_ptr_array_add(field->rankings, g_array_new(FALSE, FALSE, sizeof(Standing)));
    GArray *ranking = field->rankings->pdata[index];
    Standing *last = ranking->len ? &g_array_index(ranking, Standing, ranking->len - 1) : NULL;
    if (!last || last->contender != standing.contender)
        g_array_append_val(ranking, standing);
    else if (standing.sheet->score.value > last->sheet->score.value)
        *last = standing;
}

static int highest_first(gconstpointer a, gconstpointer b) {
    const double one = ((const Standing *)a)->sheet->score.value;
    const double other = ((const Standing *)b)->sheet->score.value;
    return (one < other) - (one > other);
}

static int longest_first(gconstpointer a, gconstpointer b) {
    return (int)(*(GArray *const *)b)->len - (int)(*(GArray *const *)a)->len;
}

static void rank(Field *field) {
    for (guint i = 0; i < field->contenders->len; i++) {
        const Contender *contender = field->contenders->pdata[i];
        for (guint s = 0; s < contender->sheets->len; s++)
            if (!isnan(((const Sheet *)contender->sheets->pdata[s])->score.value) &&
                !is_superseded(contender, s))
                enter(field, (Standing){contender, contender->sheets->pdata[s]});
    }
    g_ptr_array_sort(field->rankings, longest_first);
    guint placed = 0;
    for (guint r = 0; r < field->rankings->len; r++) {
        GArray *ranking = field->rankings->pdata[r];
        g_array_sort(ranking, highest_first);
        for (guint i = 0, at = 0; i < ranking->len; i++)
            if (g_ptr_array_find(field->contenders, standing_at(ranking, i)->contender, &at) && at >= placed)
                g_ptr_array_insert(field->contenders, (gint)placed++,
                                   g_ptr_array_steal_index(field->contenders, at));
    }
}

static bool is_named(const Contender *contender, const char *lower) {
    g_autofree char *title = g_ascii_strdown(contender->title, -1);
    bool named = *lower && strstr(title, lower);
    for (guint i = 0; i < contender->sheets->len; i++) {
        const CaseRecord *first = first_case(contender->sheets->pdata[i]);
        named |= !first->imported &&
                 (g_str_equal(first->device_id, lower) || (g_str_equal(lower, "cpu") && !first->is_gpu));
    }
    return named;
}

static const Contender *choose(const Field *field, const char *name, trc_error *error) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autoptr(GString) all = g_string_new(NULL);
    g_autoptr(GString) named = g_string_new(NULL);
    const Contender *found = NULL, *current = NULL;
    int matches = 0, currents = 0;
    for (guint i = 0; i < field->contenders->len; i++) {
        const Contender *contender = field->contenders->pdata[i];
        if (g_ascii_strcasecmp(contender->title, name) == 0)
            return contender;
        g_string_append_printf(all, "%s'%s'", all->len ? ", " : "", contender->title);
        if (!is_named(contender, lower))
            continue;
        g_string_append_printf(named, "%s'%s'", matches++ ? ", " : "", contender->title);
        found = contender;
        if (g_str_equal(contender->lead->run->version, trc_version())) {
            current = contender;
            currents++;
        }
    }
    // A device's older results do not make its name ambiguous.
    if (currents == 1)
        return current;
    if (matches != 1)
        trc_fail(error, TRC_ERROR_INPUT, "--relative-to '%.64s' names %d of these devices; choose from %s",
                 name, matches, matches ? named->str : all->str);
    return matches == 1 ? found : NULL;
}

Field *field_of(const Shelf *shelf, const char *relative_to, trc_error *error) {
    g_autoptr(Field) field = g_new(Field, 1);
    *field = (Field){.contenders = g_ptr_array_new_with_free_func(contender_free),
                     .rankings = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                     .is_chosen = relative_to != NULL};
    gather(field, shelf);
    rank(field);
    field->reference = relative_to ? choose(field, relative_to, error) : field->contenders->pdata[0];
    return field->reference ? g_steal_pointer(&field) : NULL;
}

const Standing *ranking_reference(const Field *field, const GArray *ranking) {
    for (guint i = 0; i < ranking->len; i++)
        if (standing_at(ranking, i)->contender == field->reference)
            return standing_at(ranking, i);
    return standing_at(ranking, 0);
}

Words words_for_ranking(const GArray *ranking) {
    const Sheet *sheet = standing_at(ranking, 0)->sheet;
    return words("set %s of trochoid %s", sheet->score.first->score_set, sheet->run->version);
}

const CaseRecord *contender_find(const Contender *contender, const Sheet *home, const CaseRecord *like) {
    const CaseRecord *found = sheet_find(contender->lead, home, like);
    for (guint i = 0; !found && i < contender->sheets->len; i++)
        found = sheet_find(contender->sheets->pdata[i], home, like);
    return found;
}
