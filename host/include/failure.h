// How the library and the programs built on it report a failure. Not installed.
#ifndef TROCHOID_FAILURE_H
#define TROCHOID_FAILURE_H

#include "trochoid/base.h"

#ifdef __cplusplus
extern "C" {
#endif

// Fills `error`, which may be NULL, with one line of UTF-8, and returns false. The arguments may point
// into `error`, to put a prefix before its message.
bool trc_fail(trc_error *error, trc_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The one of `names`, which end with NULL, that `word` is a likely misspelling of; otherwise NULL.
const char *trc_nearest_name(const char *word, const char *const *names);

#ifdef __cplusplus
}
#endif

#endif
