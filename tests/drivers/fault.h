// The fault that a stand-in driver injects. TROCHOID_FAULT names it, and TROCHOID_FAULT_AFTER counts the
// calls that succeed first. Only these drivers read them, and they are never installed.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)

static inline bool fault_is(const char *name) {
    const char *fault = getenv("TROCHOID_FAULT");
    return fault && strcmp(fault, name) == 0;
}

// Once it has struck, it strikes every call.
static inline bool fault_strikes(const char *name) {
    static atomic_long calls;
    const char *after = getenv("TROCHOID_FAULT_AFTER");
    return fault_is(name) && calls++ >= (after ? strtol(after, NULL, 10) : 0);
}
