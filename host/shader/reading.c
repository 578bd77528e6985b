// Rules find the expressions that a scene has parameters for. With those left out, a function that the scene
// accounts for has a known fingerprint.
#include "shader/reading.h"

#include "scene/values.h"

#include <math.h>

static const double DEGREE = G_PI / 180;
// The original's GLOW is this long. Its 600th power shows a change of more than the slack.
static const double GLOW_LENGTH = 0.99995, GLOW_SLACK = 1e-4, TAU_SLACK = 1e-4;
enum { FINGERPRINT_LETTERS = 12, MOST_NAMED = 12 };

// Of the functions and structs of the original Metal shader's five stages, and of scenes/lagoon.metal.
static const char PICTURE_FINGERPRINTS[] =
    "004a5e4171fd 0f6fa106ad9c 1ab2028f5f6c 239f4a04bb4a 26f8edacb41f 27b7afeab09c 28b1694d2f9b "
    "2ffcc797a19a 32e65260fd60 363e754d6ddd 4130dab52593 4271059b474c 49217a1a5eb5 4e1195f676d7 "
    "5815a4f3cba1 620bc249a5d9 6c6ae6ce2a12 70ae58850e51 7a6fde617a99 86e90420a741 a644b3a5c61a "
    "a79fb71e06d6 b0e74b0ca88b b76018459fb1 bcf21c8d53ce c2467acaefbb c53454b6fb1e da32859b3dc1 "
    "dba9478cbe3a dffbe5ccbea1 ede55ba75680 f314a173c8e1 f362e3dd2162 f6ac733034cf f7395495642d ";
// Those that only the original's sound() uses.
static const char SOUND_FINGERPRINTS[] = "58091e8a2b65 7fc4f6d8f761 d932df0ec754 ";

typedef enum Form { FORM_PLAIN, FORM_AZIMUTH, FORM_ELEVATION, FORM_HEADING } Form;

typedef struct Rule {
    const char *place;          // a function, or with no `before`, a constant
    const char *before, *after; // the tokens around the expression, parted by spaces; `|` parts choices
    const char *key;
    int first, count; // the first of the key's numbers that it gives, and how many the expression has
    Form form;
} Rule;

static const Rule RULES[] = {
    {"EYE", NULL, NULL, "camera.eye", 0, 3, FORM_PLAIN},
    {"AIM", NULL, NULL, "camera.aim", 0, 3, FORM_PLAIN},
    {"GLOW", NULL, NULL, "sun.azimuth", 0, 3, FORM_AZIMUTH},
    {"GLOW", NULL, NULL, "sun.elevation", 0, 3, FORM_ELEVATION},
    {"project", "zoom =", ",|;", "camera.zoom", 0, 1, FORM_PLAIN},
    {"background", ") /", ";", "camera.zoom", 0, 1, FORM_PLAIN},
    {"kiln", "c0 =", ",|;", "palette", 0, 3, FORM_PLAIN},
    {"kiln", "c1 =", ",|;", "palette", 3, 3, FORM_PLAIN},
    {"kiln", "c2 =", ",|;", "palette", 6, 3, FORM_PLAIN},
    {"kiln", "c3 =", ",|;", "palette", 9, 3, FORM_PLAIN},
    {"kiln", "c4 =", ",|;", "palette", 12, 3, FORM_PLAIN},
    {"deepSea", "return", ";", "deep", 0, 3, FORM_PLAIN},
    {"waveOf", "fan [ 8 ] =", ";", "fan", 0, FAN_HEADINGS, FORM_PLAIN},
    {"waveOf", ",|=", "* pow (", "wavelength", 0, 1, FORM_PLAIN},
    {"waveOf", "pow (", ", float ( i )", "falloff", 0, 1, FORM_PLAIN},
    {"sea", "p . height *", "/ k", "slope", 0, 1, FORM_PLAIN},
    // The first two stages have their one wave in corner().
    {"corner", "d = normalize (", ")", "fan", 0, 2, FORM_HEADING},
    {"corner", "k = TAU /", ";", "wavelength", 0, 1, FORM_PLAIN},
    {"corner", "p . height *", "/ k", "slope", 0, 1, FORM_PLAIN},
};
enum { RULE_COUNT = G_N_ELEMENTS(RULES) };

struct Reading {
    ShaderOutline outline;
    Sliders sliders;
    Tokens expressions[RULE_COUNT]; // empty for a rule that was not read
    GString *unread;
    ShaderSound sound;
};

// The token after those that match, or NULL.
static const Token *match(Tokens tokens, char **words) {
    for (; *words; words++, tokens.start++)
        if (tokens.start >= tokens.end || !token_among(tokens.start, *words))
            return NULL;
    return tokens.start;
}

static char **pattern_words(const char *pattern) {
    char **words = g_strsplit(pattern, " ", -1);
    for (char **word = words; *word; word++)
        g_strdelimit(*word, "|", ' ');
    return words;
}

static Tokens find_expression(const ShaderOutline *outline, const Rule *rule) {
    const Tokens *constant = g_hash_table_lookup(outline->constants, rule->place);
    const Item *item = outline_find(outline, rule->place);
    if (!rule->before || !item)
        return !rule->before && constant ? *constant : (Tokens){0};
    g_auto(GStrv) before = pattern_words(rule->before), after = pattern_words(rule->after);
    for (Tokens rest = token_inside(item->body); rest.start < rest.end; rest.start++) {
        const Token *start = match(rest, before), *end = start;
        for (int length = 0; end && end < rest.end && length < MOST_NESTING && !token_among(end, ", ; ) ] }");
             length++)
            if (match((Tokens){end = token_after(end), rest.end}, after))
                return (Tokens){start, end};
    }
    return (Tokens){0};
}

typedef struct Scope {
    const Reading *reading;
    const Settings *settings;
} Scope;

static bool look_up(Evaluator *evaluator, const char *name, const char *field, Value *value) {
    const Scope *scope = evaluator->context;
    const Sliders *sliders = &scope->reading->sliders;
    *value = (Value){.count = 1};
    return field
               ? g_str_equal(name, "p") && sliders->value(sliders->context, scope->settings, field, value->at)
               : outline_constant(&scope->reading->outline, evaluator, name, value);
}

static bool value_at(const Reading *reading, Tokens expression, const Settings *settings, Value *value) {
    return expression.start &&
           evaluate(&(Evaluator){.look_up = look_up, .context = &(Scope){reading, settings}}, expression,
                    value);
}

static bool rule_value(const Reading *reading, size_t index, const Settings *settings, Value *value) {
    const Rule *rule = &RULES[index];
    if (!value_at(reading, reading->expressions[index], settings, value) || value->count != rule->count)
        return false;
    const double x = value->at[0], y = value->at[1], z = value->at[2];
    if (rule->form != FORM_PLAIN)
        *value = (Value){.count = 1,
                         .at = {rule->form == FORM_HEADING   ? atan2(x, -y)
                                : rule->form == FORM_AZIMUTH ? atan2(x, z) / DEGREE
                                                             : atan2(y, hypot(x, z)) / DEGREE}};
    return true;
}

static bool store(const Rule *rule, const Value *value, Settings *settings) {
    const Parameter *parameter = parameter_find(rule->key, NULL);
    double numbers[TRC_MAX_PARAMETER_NUMBERS];
    parameter_fetch(parameter, settings, numbers);
    memcpy(numbers + rule->first, value->at, (size_t)value->count * sizeof *numbers);
    const bool fits = value_check(parameter, numbers, parameter->about.count, NULL);
    if (fits)
        parameter_store(parameter, settings, numbers);
    return fits;
}

static bool same_values(const Value *a, const Value *b) {
    for (int i = 0; i < a->count; i++)
        if (a->at[i] != b->at[i])
            return false;
    return true;
}

bool reading_follow(const Reading *reading, const Settings *before, Settings *after) {
    bool fits = true;
    for (size_t i = 0; i < RULE_COUNT; i++) {
        Value was, is;
        if (!reading->expressions[i].start)
            continue;
        Settings trial = *after;
        if (!rule_value(reading, i, after, &is) || !store(&RULES[i], &is, &trial))
            fits = false;
        else if (!rule_value(reading, i, before, &was) || !same_values(&was, &is))
            *after = trial;
    }
    return fits;
}

static void add_unread(Reading *reading, const char *name, const char *suffix) {
    int named = 0;
    for (const char *letter = reading->unread->str; *letter; letter++)
        named += *letter == ',';
    g_autofree char *whole = g_strconcat(", ", name, suffix, ",", NULL),
                    *so_far = g_strconcat(", ", reading->unread->str, ",", NULL);
    if (named <= MOST_NAMED && !strstr(so_far, whole))
        g_string_append_printf(reading->unread, "%s%.40s%s", reading->unread->len ? ", " : "",
                               named < MOST_NAMED ? name : "and more", named < MOST_NAMED ? suffix : "");
}

static void read_rules(Reading *reading, Settings *settings) {
    Value previous = {0};
    for (size_t i = 0; i < RULE_COUNT; i++) {
        const Rule *rule = &RULES[i];
        reading->expressions[i] = find_expression(&reading->outline, rule);
        // Two places that hold one number must agree.
        const bool repeats = i > 0 && reading->expressions[i - 1].start && rule->first == rule[-1].first &&
                             g_str_equal(rule->key, rule[-1].key);
        Value value = {0};
        if (!rule_value(reading, i, settings, &value) || (repeats && !same_values(&value, &previous)) ||
            !store(rule, &value, settings))
            reading->expressions[i] = (Tokens){0};
        if (!reading->expressions[i].start && !rule->before)
            add_unread(reading, rule->place, "");
        previous = value;
    }
}

static void check_length(Reading *reading, const Settings *settings, const char *name, double length,
                         double slack) {
    const Tokens *constant = g_hash_table_lookup(reading->outline.constants, name);
    Value value = {0};
    if (constant && (!value_at(reading, *constant, settings, &value) ||
                     fabs(hypot(hypot(value.at[0], value.at[1]), value.at[2]) - length) > slack))
        add_unread(reading, name, "");
}

static bool is_known(const Reading *reading, const Item *item, const char *fingerprints) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Token *token = item->all.start; token < item->all.end; token++) {
        for (size_t i = 0; i < RULE_COUNT; i++)
            if (token == reading->expressions[i].start)
                token = reading->expressions[i].end;
        Value value;
        g_string_append_printf(text, "%s ",
                               number_value(token, &value) ? number_text(value.at[0]).text : token->text);
    }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    digest[FINGERPRINT_LETTERS] = '\0';
    return token_among(&(Token){.text = digest}, fingerprints);
}

// The items that `roots` lead to, last first. `names` gets every name in them.
static GPtrArray *items_behind(const ShaderOutline *outline, const char *roots, GHashTable *names) {
    GPtrArray *items = g_ptr_array_new();
    for (guint i = outline->items->len; i-- > 0;) {
        Item *item = &g_array_index(outline->items, Item, i);
        if (!item->body ||
            !(token_among(item->name, roots) || g_hash_table_contains(names, item->name->text)))
            continue;
        g_ptr_array_add(items, item);
        for (const Token *token = item->all.start; token < item->all.end; token++)
            g_hash_table_add(names, (void *)token->text);
    }
    return items;
}

static void read_picture(Reading *reading, Settings *settings) {
    static const char *const NEEDED[] = {"corner", "shade", "background"};
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) items = items_behind(&reading->outline, "corner shade background", names);
    for (guint i = items->len; i-- > 0;) {
        const Item *item = items->pdata[i];
        if (!is_known(reading, item, PICTURE_FINGERPRINTS))
            add_unread(reading, item->name->text, item->kind == ITEM_FUNCTION ? "()" : "");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(NEEDED); i++)
        if (!outline_find(&reading->outline, NEEDED[i]))
            add_unread(reading, NEEDED[i], "(), which is missing");
    settings->look = g_hash_table_contains(names, "foam")      ? LOOK_OCEAN
                     : g_hash_table_contains(names, "reflect") ? LOOK_MIRROR
                                                               : LOOK_LIT;
    if (!g_hash_table_contains(names, "choppy"))
        settings->choppy = 0;
    if (!g_hash_table_contains(names, "WAVES")) {
        settings->waves = 1;
        settings->fade = false;
    }
}

static void read_sound(Reading *reading) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) items = items_behind(&reading->outline, "sound", names);
    reading->sound = items->len ? SOUND_ORIGINAL : SOUND_NONE;
    for (guint i = 0; i < items->len; i++)
        if (!is_known(reading, items->pdata[i], SOUND_FINGERPRINTS) &&
            !is_known(reading, items->pdata[i], PICTURE_FINGERPRINTS))
            reading->sound = SOUND_OWN;
}

Reading *reading_new(const char *name, const char *text, Sliders sliders, Settings *settings,
                     trc_error *error) {
    Reading *reading = g_new(Reading, 1);
    *reading = (Reading){.sliders = sliders, .unread = g_string_new(NULL)};
    if (!outline_read(&reading->outline, name, text, error)) {
        reading_free(reading);
        return NULL;
    }
    read_rules(reading, settings);
    check_length(reading, settings, "GLOW", GLOW_LENGTH, GLOW_SLACK);
    check_length(reading, settings, "TAU", 2 * G_PI, TAU_SLACK);
    read_picture(reading, settings);
    read_sound(reading);
    return reading;
}

void reading_free(Reading *reading) {
    if (!reading)
        return;
    outline_clear(&reading->outline);
    g_string_free(reading->unread, TRUE);
    g_free(reading);
}

const char *reading_unread(const Reading *reading) {
    return reading->unread->len ? reading->unread->str : NULL;
}

ShaderSound reading_sound(const Reading *reading) {
    return reading->sound;
}
