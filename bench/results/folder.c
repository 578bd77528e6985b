#include "bench/results/folder.h"

#include "failure.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

static char *folder_name(const char *text) {
    GString *name = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (!g_ascii_isalnum(*at))
            continue;
        if (name->len > 0 && !g_ascii_isalnum(at[-1]))
            g_string_append_c(name, '-');
        g_string_append_c(name, g_ascii_tolower(*at));
    }
    if (name->len == 0)
        g_string_append(name, "unnamed");
    return g_string_free(name, FALSE);
}

char *results_folder(const char *vendor, const char *device) {
    g_autofree char *maker = folder_name(vendor);
    g_autofree char *name = folder_name(device);
    return g_build_filename("results", maker, name, NULL);
}

bool results_make_folder(const char *folder, trc_error *error) {
    if (g_mkdir_with_parents(folder, 0777) != 0 || g_access(folder, W_OK) != 0)
        return trc_fail(error, errno == ENOSPC ? TRC_ERROR_IO : TRC_ERROR_INPUT,
                        "cannot write in %s: %s; name another file with -o", folder, g_strerror(errno));
    g_autofree char *inside = g_build_filename(folder, "any", NULL);
    trc_output_tidy(inside);
    return true;
}

char *results_write_new(const RunRecord *run, const char *folder, trc_error *error) {
    g_autofree char *stem = g_strdup_printf("%s/%.10s-%s", folder, run->date, run->suite);
    for (unsigned number = 1;; number++) {
        g_autofree char *path =
            number == 1 ? g_strdup_printf("%s.json", stem) : g_strdup_printf("%s-%u.json", stem, number);
        if (g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            continue;
        trc_output *output = trc_output_open(path, error);
        if (!output)
            return NULL;
        results_print(run, trc_output_stream(output));
        bool taken = false;
        if (trc_output_commit_new(output, &taken, error))
            return g_steal_pointer(&path);
        if (!taken)
            return NULL;
    }
}

char *results_find_unfinished(const RunRecord *run, const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name == '.' || !strstr(name, run->suite) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        g_autoptr(RunRecord) earlier = results_read(path, NULL);
        if (earlier && !earlier->complete && g_str_equal(earlier->plan, run->plan))
            return g_steal_pointer(&path);
    }
    return NULL;
}
