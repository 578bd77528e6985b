// Suggesting the name that a misspelt word was meant to be.
#include "failure.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum { LONGEST_WORD = 32, LETTERS_PER_EDIT = 3 };

// Insertions, deletions, replacements and swaps of neighbours, ignoring letter case.
static size_t count_edits(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= LONGEST_WORD; i++)
        edits[i][0] = edits[0][i] = i;
    for (size_t i = 1; i <= a_length; i++)
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = edits[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            size_t shifted = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            edits[i][j] = MIN(replaced, shifted);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    return edits[a_length][b_length];
}

const char *trc_nearest_name(const char *word, const char *const *names) {
    const char *nearest = NULL;
    size_t fewest = SIZE_MAX;
    for (; *names; names++) {
        size_t longer = MAX(strlen(word), strlen(*names));
        size_t edits =
            longer > LONGEST_WORD ? SIZE_MAX : count_edits(word, strlen(word), *names, strlen(*names));
        if (edits <= longer / LETTERS_PER_EDIT && edits < fewest) {
            nearest = *names;
            fewest = edits;
        }
    }
    return nearest;
}
