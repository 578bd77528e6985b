#include "cli/film_frames.h"

#include "cli/destination.h"

#include <errno.h>

enum { MAX_DIGITS = 20 };

static bool parse_shard(FrameFiles *files, const char *text, trc_error *error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    return (g_strv_length(parts) == 2 &&
            parse_integer("shard", parts[1], 1, TRC_MAX_FILM_FRAMES, &files->shards, NULL) &&
            parse_integer("shard", parts[0], 0, files->shards - 1, &files->shard, NULL)) ||
           trc_fail(error, TRC_ERROR_INPUT, "--shard must be I/N with I from 0 to N-1, such as 0/8, not '%s'",
                    text);
}

bool frame_files_parse(FrameFiles *files, const char *pattern, const char *shard, trc_error *error) {
    *files = (FrameFiles){.shards = 1};
    g_autoptr(GString) text = g_string_new(NULL);
    int numbers = 0;
    for (const char *c = pattern; *c; c++) {
        const char *end = c + 1 + strspn(c + 1, "0123456789");
        if (*c != '%' || *end != 'd') {
            g_string_append_c(text, *c);
            c += g_str_has_prefix(c, "%%");
            continue;
        }
        if (numbers++ == 0)
            files->before = g_strdup(text->str);
        guint64 digits = g_ascii_strtoull(c + 1, NULL, 10);
        files->digits = (int)MIN(digits, MAX_DIGITS + 1);
        g_string_truncate(text, 0);
        c = end;
    }
    files->after = g_strdup(text->str);
    if (numbers != 1 || files->digits > MAX_DIGITS)
        return trc_fail(
            error, TRC_ERROR_INPUT,
            "'%s' needs one place for the frame's number, of up to %d digits, as in out/%%05d.png", pattern,
            MAX_DIGITS);
    return !shard || parse_shard(files, shard, error);
}

void frame_files_clear(FrameFiles *files) {
    g_free(files->before);
    g_free(files->after);
}

char *frame_files_path(const FrameFiles *files, int64_t index) {
    return g_strdup_printf("%s%0*d%s", files->before, files->digits, (int)index, files->after);
}

static bool is_missing(void *data, const trc_film_picture *picture) {
    FrameFiles *files = data;
    g_autofree char *path = frame_files_path(files, picture->index);
    if (!trc_film_picture_exists(picture, path))
        return true;
    g_atomic_int_inc(&files->kept);
    return false;
}

static bool make_folder_for(const char *path, trc_error *error) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           trc_fail(error, errno == ENOSPC ? TRC_ERROR_IO : TRC_ERROR_INPUT,
                    "cannot make the folder '%s': %s; choose another path", folder, g_strerror(errno));
}

static bool write_frame(void *data, const trc_film_picture *picture, trc_error *error) {
    FrameFiles *files = data;
    g_autofree char *path = frame_files_path(files, picture->index);
    g_auto(Destination) out = {0};
    if (!make_folder_for(path, error) || !destination_open_in_batch(&out, path, error) ||
        !trc_image_write_png(out.file, picture->scene, &picture->frame, picture->device, picture->pixels,
                             error) ||
        !destination_commit(&out, error))
        return false;
    g_atomic_int_inc(&files->written);
    return true;
}

bool frame_files_write(FrameFiles *files, const trc_film *film, const trc_crew *crew, trc_error *error) {
    g_autofree char *first = frame_files_path(files, files->shard);
    trc_film_sink sink = {TRC_PIXELS_RGBA,     .shard = files->shard, .shards = files->shards,
                          .wants = is_missing, .take = write_frame,   .user = files};
    trc_output_tidy(first);
    return make_folder_for(first, error) && trc_film_draw(film, crew, &sink, error);
}
