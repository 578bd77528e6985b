#include "media/png_file.h"

#include "failure.h"
#include "trochoid/pixels.h"

#include <png.h>
#include <zlib.h>

enum { IDAT_BYTES = 1 << 18 };

// What libpng's callbacks need.
typedef struct Job {
    const char *path;
    trc_output *output; // NULL when writing to memory
    trc_error *error;
    GString *memory;
} Job;

static void on_error(png_structp png, png_const_charp message) {
    const Job *job = png_get_error_ptr(png);
    trc_fail(job->error, TRC_ERROR_IO, "writing '%s' failed: %s", job->path, message);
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

static bool encode(png_structp png, png_infop info, const Picture *picture) {
    if (setjmp(png_jmpbuf(png)))
        return false;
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
    return true;
}

static bool run_writing(Job job, const Picture *picture) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &job, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &job, on_write, on_flush);
    bool written = info ? encode(png, info, picture)
                        : trc_fail(job.error, TRC_ERROR_MEMORY, "out of memory writing '%s'", job.path);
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
