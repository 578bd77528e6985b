// Suggesting the name that a misspelt word was meant to be.
#pragma once

#include <stddef.h>

// Start with only `word` set, and offer each name.
typedef struct Nearest {
    const char *word;
    const char *name; // the best so far; NULL while none is close
    size_t edits;
} Nearest;

// `spelling` is one way that people might write `name`, such as the name itself.
void nearest_offer(Nearest *nearest, const char *name, const char *spelling);
