// Includes are expanded here rather than by the driver: the result is exactly what the cache must be keyed
// by, and it lets OpenCL build in one step, which is the path that every driver optimizes and tests most.
#include "common/kernel_text.h"

#include "common/embedded.h"
#include "failure.h"

#include <string.h>

typedef struct Assembly {
    GString *text;
    const char *folder; // replaces the embedded files, or NULL
    GHashTable *done;   // names of the files whose inclusion would now add nothing
} Assembly;

static char *read_source(const Assembly *assembly, const char *name) {
    char *text = NULL;
    if (assembly->folder) {
        g_autofree char *path = g_build_filename(assembly->folder, name, NULL);
        g_file_get_contents(path, &text, NULL, NULL);
        return text;
    }
    for (const EmbeddedFile *file = embedded_kernels; file->name; file++)
        if (g_str_equal(file->name, name))
            return g_strdup(file->text);
    return NULL;
}

// What follows the '#' of a directive, or "" for any other line.
static const char *directive_of(const char *line) {
    line += strspn(line, " \t");
    return *line == '#' ? line + 1 + strspn(line + 1, " \t") : "";
}

static char *included_name(const char *directive) {
    const char *open = g_str_has_prefix(directive, "include") ? strchr(directive, '"') : NULL;
    return open ? g_strndup(open + 1, strcspn(open + 1, "\"")) : NULL;
}

// Whether the first directives are `#ifndef NAME` and a bare `#define NAME`.
static bool has_guard(char **lines) {
    while (*lines && !*directive_of(*lines))
        lines++;
    if (!lines[0] || !lines[1])
        return false;
    const char *test = directive_of(lines[0]), *definition = directive_of(lines[1]);
    return g_str_has_prefix(test, "ifndef ") && g_str_has_prefix(definition, "define ") &&
           g_str_equal(test + strlen("ifndef "), definition + strlen("define "));
}

// `certain` is false under an #if, where the compiler may skip this copy and need a later one.
static void append_file(Assembly *assembly, const char *name, const char *text, bool certain) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool guarded = has_guard(lines);
    int open_conditions = guarded ? -1 : 0;
    g_hash_table_add(assembly->done, g_strdup(name)); // ends a cycle of includes
    g_string_append_printf(assembly->text, "#line 1 \"%s\"\n", name);
    for (size_t i = 0; lines[i]; i++) {
        const char *directive = directive_of(lines[i]);
        bool ends_condition = g_str_has_prefix(directive, "endif");
        open_conditions += g_str_has_prefix(directive, "if") - ends_condition;
        g_autofree char *header = included_name(directive);
        bool needless = header && g_hash_table_contains(assembly->done, header);
        g_autofree char *contents = header && !needless ? read_source(assembly, header) : NULL;
        if (contents)
            append_file(assembly, header, contents, certain && open_conditions <= 0);
        else // an unknown header is left for the compiler to report
            g_string_append_printf(assembly->text, "%s\n", needless ? "" : lines[i]);
        // A mark in a skipped branch is skipped too, so every branch ends with one.
        bool ends_branch = ends_condition || g_str_has_prefix(directive, "el");
        if (contents || (ends_branch && !g_str_has_suffix(directive, "\\")))
            g_string_append_printf(assembly->text, "#line %zu \"%s\"\n", i + 2, name);
    }
    if (!guarded || !certain)
        g_hash_table_remove(assembly->done, name);
}

bool kernel_text_append(GString *text, const char *name, const char *source, trc_error *error) {
    const char *folder = g_getenv("TROCHOID_KERNEL_DIR");
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Assembly assembly = {text, folder && folder[0] ? folder : NULL, done};
    g_autofree char *contents = source ? g_strdup(source) : read_source(&assembly, name);
    if (!contents && assembly.folder)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "cannot read %s in %s; point TROCHOID_KERNEL_DIR at kernels/, or unset it", name,
                        folder);
    if (!contents)
        return trc_fail(error, TRC_ERROR_COMPILE, "this build has no kernel file %s", name);
    append_file(&assembly, name, contents, true);
    return true;
}
