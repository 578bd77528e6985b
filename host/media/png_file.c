#include "media/png_file.h"

#include "common/error.h"
#include "media/png_reader.h"
#include "trochoid/pixels.h"

#include <errno.h>
#include <png.h>
#include <zlib.h>

enum { SIGNATURE_BYTES = 8, IDAT_BYTES = 1 << 18, MAX_TEXTS = 128, MAX_TEXT_BYTES = 1 << 20 };
enum { MAX_SKIPPED_BYTES = 1 << 27 }; // an 8K frame; inflating more would delay a refusal

// What libpng's callbacks need.
typedef struct Job {
    const char *path;
    trc_output *output; // NULL when reading, or writing to memory
    trc_error *error;
    GString *memory;
} Job;

static void on_error(png_structp png, png_const_charp message) {
    const Job *job = png_get_error_ptr(png);
    if (job->output || job->memory)
        fail(job->error, TRC_ERROR_IO, "writing '%s' failed: %s", job->path, message);
    else
        fail(job->error, TRC_ERROR_INPUT, "'%s' is not a whole PNG (%s); use an undamaged copy", job->path,
             message);
    png_longjmp(png, 1);
}

// libpng's own handler prints.
static void on_warning(png_structp png G_GNUC_UNUSED, png_const_charp message G_GNUC_UNUSED) {}

static void on_write(png_structp png, png_bytep bytes, size_t size) {
    const Job *job = png_get_io_ptr(png);
    if (job->memory)
        g_string_append_len(job->memory, (const char *)bytes, (gssize)size);
    else if (!trc_output_write(job->output, bytes, size, job->error))
        png_longjmp(png, 1);
}

// Committing the output flushes it.
static void on_flush(png_structp png G_GNUC_UNUSED) {}

static void encode(png_structp png, png_infop info, const Picture *picture) {
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    for (size_t i = 0; i < picture->text_count; i++) {
        png_text text = {.compression = PNG_ITXT_COMPRESSION_NONE,
                         .key = (png_charp)picture->texts[i].key,
                         .text = (png_charp)picture->texts[i].text};
        png_set_text(png, info, &text, 1);
    }
    // On sea frames this gives both the fastest and the smallest files of zlib's quick settings.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(png, 1);
    png_set_compression_strategy(png, Z_RLE);
    png_set_compression_buffer_size(png, IDAT_BYTES);
    png_write_info(png, info);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t row = 0; row < (size_t)picture->height; row++)
        png_write_row(png, picture->rgba + row * (size_t)picture->width * 4);
    png_write_end(png, NULL);
}

static bool try_encode(png_structp png, png_infop info, const Picture *picture) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    encode(png, info, picture);
    return true;
}

static bool run_writing(Job job, const Picture *picture) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &job, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &job, on_write, on_flush);
    bool written = info ? try_encode(png, info, picture)
                        : fail(job.error, TRC_ERROR_MEMORY, "out of memory writing '%s'", job.path);
    png_destroy_write_struct(&png, &info);
    return written;
}

bool write_png(trc_output *output, const Picture *picture, trc_error *error) {
    return run_writing((Job){.path = trc_output_path(output), .output = output, .error = error}, picture);
}

void *trc_png_encode(const uint8_t *rgba, int width, int height, size_t *size, trc_error *error) {
    Job job = {.path = "a picture", .error = error, .memory = g_string_new(NULL)};
    bool written = run_writing(job, &(Picture){.width = width, .height = height, .rgba = rgba});
    *size = job.memory->len;
    return g_string_free(job.memory, !written);
}

bool is_png(const char *path) {
    // Looking into a pipe would take its bytes from the reader that follows.
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    png_byte start[SIGNATURE_BYTES];
    bool matches = fread(start, sizeof start, 1, file) == 1 && png_sig_cmp(start, 0, sizeof start) == 0;
    (void)fclose(file);
    return matches;
}

static int on_raw_chunk(png_structp png G_GNUC_UNUSED, png_unknown_chunkp chunk G_GNUC_UNUSED) {
    return 1; // handled
}

static bool try_skim(png_structp png, png_infop info, FILE *file) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, file);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, (png_const_bytep) "IDAT", 1);
    png_set_read_user_chunk_fn(png, NULL, on_raw_chunk);
    png_read_info(png, info);
    png_read_end(png, info);
    return true;
}

bool png_is_whole(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    Job job = {.path = path};
    png_structp png = png_reader_new(&job, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool whole = info && try_skim(png, info, file);
    png_destroy_read_struct(&png, &info, NULL);
    (void)fclose(file);
    return whole;
}

// Editors may move text behind the pixels, which libpng must then inflate to reach it.
static void read_trailing_texts(png_structp png, png_infop info, const char *wanted) {
    png_textp texts = NULL;
    int count = png_get_text(png, info, &texts, NULL);
    for (int i = 0; i < count; i++)
        if (g_str_equal(texts[i].key, wanted))
            return;
    size_t height = png_get_image_height(png, info);
    if (height * png_get_rowbytes(png, info) > MAX_SKIPPED_BYTES)
        return;
    size_t rows = height * (size_t)png_set_interlace_handling(png);
    png_start_read_image(png);
    for (size_t row = 0; row < rows; row++)
        png_read_row(png, NULL, NULL);
    png_read_end(png, info);
}

static bool try_read_chunks(png_structp png, png_infop info, FILE *file, const char *wanted) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, file);
    png_set_chunk_cache_max(png, MAX_TEXTS);
    png_set_chunk_malloc_max(png, MAX_TEXT_BYTES);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    read_trailing_texts(png, info, wanted);
    return true;
}

static GHashTable *collect_texts(png_structp png, png_infop info) {
    GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    png_textp texts = NULL;
    int count = png_get_text(png, info, &texts, NULL);
    for (int i = 0; i < count; i++)
        g_hash_table_insert(table, g_strdup(texts[i].key), g_utf8_make_valid(texts[i].text, -1));
    return table;
}

GHashTable *read_png_texts(const char *path, const char *wanted, trc_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail(error, TRC_ERROR_INPUT, "cannot read '%s': %s; check the path", path, g_strerror(errno));
        return NULL;
    }
    Job job = {.path = path, .error = error};
    png_structp png = png_reader_new(&job, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool read = info ? try_read_chunks(png, info, file, wanted)
                     : fail(error, TRC_ERROR_MEMORY, "out of memory reading '%s'", path);
    GHashTable *table = read ? collect_texts(png, info) : NULL;
    png_destroy_read_struct(&png, &info, NULL);
    (void)fclose(file);
    return table;
}
