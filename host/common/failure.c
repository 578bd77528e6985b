#include "failure.h"

#include "common/error.h"

#include <glib.h>
#include <stdarg.h>

bool trc_fail(trc_error *error, trc_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, status, "%s", message);
}
