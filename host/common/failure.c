#include "failure.h"

#include <glib.h>
#include <stdarg.h>

bool trc_fail(trc_error *error, trc_status status, const char *format, ...) {
    if (!error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    for (char *c = text; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    g_strlcpy(error->message, text, sizeof error->message);
    // The copy may have been cut inside a character.
    const char *end = NULL;
    g_utf8_validate(error->message, -1, &end);
    error->message[end - error->message] = '\0';
    error->status = status;
    error->detail[0] = '\0';
    return false;
}
