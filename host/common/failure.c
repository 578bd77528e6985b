#include "failure.h"

#include "common/error.h"
#include "common/nearest.h"

#include <glib.h>
#include <stdarg.h>

bool trc_fail(trc_error *error, trc_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, status, "%s", message);
}

const char *trc_nearest_name(const char *word, const char *const *names) {
    Nearest nearest = {.word = word};
    for (; *names; names++)
        nearest_offer(&nearest, *names, *names);
    return nearest.name;
}
