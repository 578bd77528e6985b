// A file may hold a lesson: several whole shaders one after another, each with its own `// @grid` line.
#pragma once

#include "trochoid/base.h"

// One of them, from 1, or with 0 the last. Blank lines before it keep its line numbers. A file with one stage
// is given whole. The caller frees the text.
char *stage_text(const char *name, const char *text, int stage, trc_error *error);
