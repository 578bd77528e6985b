// Choosing what `raster` reaches as Metal, in this process and in the programs that it starts.
#pragma once

#include <stdbool.h>

#define TEST_SHADER "tests/metal/swell.metal" // draws the scene `eight-waves`

#define EXAMPLE_SHADER "scenes/lagoon.metal"

// The example's text with each piece replaced: pairs of piece and replacement, ended by NULL. Every piece
// must be there. The caller frees it.
char *edited_example(const char *const *pairs);
#define EDITED(...) edited_example((const char *[]){__VA_ARGS__, NULL})

// The stand-in of tests/metal, which lies beside the program. False where it or clang++ is missing.
bool use_metal_stand_in(void);

// A Mac's own Metal, and elsewhere the stand-in.
bool use_metal(void);
