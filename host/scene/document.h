// One scene file's YAML, as a flat list of keys and values.
#pragma once

#include "trochoid/base.h"

#include <glib.h>

enum { SCENE_FORMAT = 1, MAX_SCENE_BYTES = 1 << 20 };

#define WAVE_LIST_KEY "wave_list"

typedef struct Entry {
    char *key;   // dotted, in lower case
    char *value; // as for `--set`: a list's items are joined by commas
    size_t line;
    size_t wave; // for a key of a listed wave, that wave's place from 1; otherwise 0
} Entry;

// Returns an array of Entry, in the file's order, that frees its items. `origin` names the text in errors.
GArray *document_read(const char *origin, const char *text, size_t size, trc_error *error);

// Puts "origin:line: " before the message that `error` holds, and returns false.
bool fail_at(trc_error *error, const char *origin, size_t line);
