#include "text.h"

#include <glib.h>
#include <string.h>

NumberText number_text(double value) {
    // %g drops trailing zeros, so 15 digits also give every shorter form.
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    NumberText number = {{0}};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_ascii_formatd(number.text, sizeof number.text, formats[i], value);
        if (g_ascii_strtod(number.text, NULL) == value)
            break;
    }
    return number;
}

char *shell_word(const char *word) {
    static const char PLAIN[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.,:=/+";
    // zsh expands a leading `=`.
    return *word && *word != '=' && !word[strspn(word, PLAIN)] ? g_strdup(word) : g_shell_quote(word);
}

char *shell_path(const char *path) {
    g_autofree char *safe = g_strconcat(*path == '-' ? "./" : "", path, NULL);
    return shell_word(safe);
}
