#include "device/source.h"

#include "common/kernel_text.h"
#include "failure.h"

char *source_assemble(const KernelSpec *spec, const char *dialect, const DeviceLimits *target,
                      trc_error *error) {
    GString *text = g_string_new(NULL);
    g_string_append_printf(text,
                           "#define LANES %d\n#define GROUP_SIZE %d\n#define ON_CPU %d\n#define HAS_PTX %d\n",
                           target->lanes, spec->group_size, target->is_cpu, target->has_ptx);
    for (size_t i = 0; i < KERNEL_MAX_DEFINES && spec->defines[i].name; i++)
        g_string_append_printf(text, "#define %s %d\n", spec->defines[i].name, spec->defines[i].value);
    bool whole = kernel_text_append(text, dialect, NULL, error) &&
                 kernel_text_append(text, spec->file, spec->source, error);
    return g_string_free(text, !whole);
}

bool fail_to_compile(trc_error *error, const char *file, const char *log) {
    g_autofree char *start = g_strndup(log, sizeof error->detail - 1);
    g_autofree char *valid = g_utf8_make_valid(start, -1);
    trc_fail(error, TRC_ERROR_COMPILE, "the driver could not compile %s; update it, or choose another device",
             file);
    if (error)
        g_strlcpy(error->detail, g_strchomp(valid), sizeof error->detail);
    return false;
}
