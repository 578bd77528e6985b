#include "device/source.h"

#include "common/kernel_text.h"

char *source_assemble(const KernelSpec *spec, const SourceTarget *target, trc_error *error) {
    GString *text = g_string_new(NULL);
    g_string_append_printf(text,
                           "#define LANES %d\n#define GROUP_SIZE %d\n#define ON_CPU %d\n#define HAS_PTX %d\n",
                           target->lanes, spec->group_size, target->on_cpu, target->has_ptx);
    for (size_t i = 0; i < KERNEL_MAX_DEFINES && spec->defines[i].name; i++)
        g_string_append_printf(text, "#define %s %d\n", spec->defines[i].name, spec->defines[i].value);
    bool whole = kernel_text_append(text, target->dialect, NULL, error) &&
                 kernel_text_append(text, spec->file, spec->source, error);
    return g_string_free(text, !whole);
}
