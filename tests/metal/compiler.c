// Compiling Metal source for the CPU. C++ ignores Metal's attributes, so each stage gets a caller that is
// written from them.
#include "common/embedded.h"
#include "stand_in.h"

#include <dlfcn.h>
#include <glib/gstdio.h>

extern const EmbeddedFile embedded_stand_in[]; // tests/metal/include

static const char STAGE[] = "^(vertex|fragment) (\\w+) (\\w+)\\(([^{]*)\\) \\{";
static const char PARAMETER[] = "(\\w+) ([&*]?)\\w+ \\[\\[(\\w+)(?:\\((\\w+)\\))?\\]\\]";

// The groups of each match, from the whole match on.
static GPtrArray *matches_of(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *matches = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(matches, g_match_info_fetch_all(match));
    return matches;
}

static void append_arguments(GString *source, const char *parameters) {
    g_autoptr(GPtrArray) matches = matches_of(PARAMETER, parameters);
    for (guint i = 0; i < matches->len; i++) {
        char **groups = matches->pdata[i];
        const char *type = groups[1], *attribute = groups[3];
        g_string_append(source, i ? ", " : "");
        if (g_str_equal(attribute, "buffer"))
            g_string_append_printf(source, "%s(const %s *)bound_buffer(call, %s, sizeof(%s))",
                                   groups[2][0] == '&' ? "*" : "", type, groups[4], type);
        else if (g_str_equal(attribute, "stage_in"))
            g_string_append_printf(source, "*(const %s *)call->stage_in", type);
        else
            g_string_append_printf(source, "call->%s", attribute);
    }
}

static char *with_callers(const char *metal) {
    GString *source = g_string_new(metal);
    g_string_append(source, "\n#line 1 \"the stand-in's callers\"\n#include <invocation.h>\n");
    g_autoptr(GPtrArray) stages = matches_of(STAGE, metal);
    for (guint i = 0; i < stages->len; i++) {
        char **groups = stages->pdata[i];
        const char *result = groups[2], *name = groups[3];
        g_string_append_printf(
            source,
            "static_assert(sizeof(%s) <= 4 * MOST_VARYINGS);\n"
            "extern \"C\" __attribute__((visibility(\"default\"))) const StageFunction stage_%s = {\n"
            "[](const Invocation *call, float *out) { *(%s *)out = %s(",
            result, name, result, name);
        append_arguments(source, groups[4]);
        g_string_append_printf(source, "); }, sizeof(%s) / 4, ", result);
        if (g_str_equal(groups[1], "vertex"))
            g_string_append_printf(source, "__builtin_offsetof(%s, position) / 4};\n", result);
        else
            g_string_append(source, "-1};\n");
    }
    return g_string_free(source, FALSE);
}

static void write_file(GPtrArray *written, const char *folder, const char *name, const char *text) {
    char *path = g_build_filename(folder, name, NULL);
    REQUIRE(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL),
            "cannot write a temporary file");
    g_ptr_array_add(written, path);
}

// As in Metal, a literal is a float even without its f.
static void *build(const char *metal, char **log) {
    g_autofree char *folder = g_dir_make_tmp("trochoid-metal-XXXXXX", NULL), *source = with_callers(metal);
    REQUIRE(folder, "cannot make a temporary folder");
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    write_file(files, folder, "shader.so", "");
    write_file(files, folder, "shader.cc", source);
    for (const EmbeddedFile *file = embedded_stand_in; file->name; file++)
        write_file(files, folder, file->name, file->text);
    g_auto(GStrv) words =
        g_strsplit("clang++ -std=c++17 -O1 -shared -fPIC -fvisibility=hidden -nostdlib++ -I. "
                   "-ffp-contract=off -fno-math-errno -Xclang -cl-single-precision-constant "
                   "-Wno-unknown-attributes shader.cc -o shader.so -lm",
                   " ", -1);
    int status = 0;
    REQUIRE(g_spawn_sync(folder, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, log, &status, NULL),
            "the stand-in needs clang++");
    void *code = status == 0 ? dlopen(files->pdata[0], RTLD_NOW | RTLD_LOCAL) : NULL;
    for (guint i = 0; i < files->len; i++)
        g_remove(files->pdata[i]);
    g_rmdir(folder);
    return code;
}

void *compile_source(const char *source, char **log) {
    static GMutex lock;
    static GHashTable *compiled; // kept until the process ends
    g_mutex_lock(&lock);
    if (!compiled)
        compiled = g_hash_table_new(g_str_hash, g_str_equal);
    void *code = g_hash_table_lookup(compiled, source);
    if (!code && (code = build(source, log)))
        g_hash_table_insert(compiled, g_strdup(source), code);
    g_mutex_unlock(&lock);
    return code;
}
