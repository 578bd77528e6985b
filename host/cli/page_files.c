#include "cli/page_files.h"

#include "cli/interrupt.h"

#include <sys/resource.h>

bool commit_page_files(const Page *page, const char *page_path, Destination *out, trc_error *error) {
    const guint images = g_hash_table_size(page->images);
    struct rlimit open_files; // all stay open until the last is written
    getrlimit(RLIMIT_NOFILE, &open_files);
    open_files.rlim_cur += MIN(images, open_files.rlim_max - open_files.rlim_cur);
    setrlimit(RLIMIT_NOFILE, &open_files);
    g_autofree Destination *files = g_new0(Destination, images);
    g_autofree char *folder = g_path_get_dirname(page_path);
    fputs(page->text->str, out->stream);
    bool written = destination_check(out, error);
    Destination *file = files;
    GHashTableIter each;
    gpointer name = NULL, svg = NULL;
    for (g_hash_table_iter_init(&each, page->images); written && g_hash_table_iter_next(&each, &name, &svg);
         file++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        written = destination_open_in_batch(file, path, error);
        if (written)
            fputs(svg, file->stream);
        written = written && destination_check(file, error);
    }
    interrupt_defer();
    for (file = files; file < files + images; destination_discard(file++))
        written = written && destination_commit(file, error);
    written = written && destination_commit(out, error);
    interrupt_allow();
    return written;
}
