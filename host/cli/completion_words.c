#include "cli/completion_words.h"

#include "bench/run/suites.h"

static void add_word(Offer *offer, const char *word, const char *ending) {
    g_string_append_printf(offer->words, "%s%s%s", offer->words->len ? " " : "", word, ending);
}

// Choices are spelt out in lower case, as in "world|rest"; what is in capitals is a placeholder.
static bool add_choices(Offer *offer, const char *form) {
    if (!g_regex_match_simple("^[a-z]+(\\|[a-z]+)+$", form, 0, 0))
        return false;
    add_word(offer, form, "");
    g_strdelimit(offer->words->str, "|", ' ');
    return true;
}

Offer offer_operands(const Command *command) {
    Offer offer = {.words = g_string_new(NULL)};
    if (!command->operands || add_choices(&offer, command->operands))
        return offer;
    offer.files = true;
    for (size_t i = 0; strstr(command->operands, "SCENE") && trc_scene_builtin(i); i++)
        add_word(&offer, trc_scene_builtin(i), "");
    return offer;
}

Offer offer_values(const Option *option) {
    Offer offer = {.words = g_string_new(NULL),
                   .is_list = option->is_list || g_str_has_suffix(option->value, ",...")};
    if (g_str_has_prefix(option->value, "KEY")) {
        for (size_t i = 0; trc_parameter_at(i); i++)
            add_word(&offer, trc_parameter_at(i)->key, strchr(option->value, '=') ? "=" : "");
    } else if (g_str_has_prefix(option->name, "method") || g_str_equal(option->name, "wipe")) {
        for (trc_method method = 0; method < TRC_METHOD_COUNT; method++)
            add_word(&offer, trc_method_name(method), "");
    } else if (g_str_equal(option->name, "suite")) {
        for (size_t i = 0; suite_at(i); i++)
            add_word(&offer, suite_at(i)->name, "");
    } else if (g_str_equal(option->name, "device")) {
        add_word(&offer, "cpu", "");
    } else if (!add_choices(&offer, option->value)) {
        offer.files = option_names_file(option);
    }
    return offer;
}

Offer offer_commands(void) {
    Offer offer = {.words = g_string_new(NULL)};
    for (size_t i = 0; command_at(i); i++)
        add_word(&offer, command_at(i)->name, "");
    return offer;
}

void offer_clear(Offer *offer) {
    g_string_free(offer->words, TRUE);
}
