#include "media/png_reader.h"

#include <glib.h>

enum { LARGEST_BLOCK = 16 << 20 };

// libpng 1.6.39 allocates and clears all that a text chunk claims to hold, up to 2 GiB, whatever its own
// limits are set to.
static png_voidp allocate(png_structp png G_GNUC_UNUSED, png_alloc_size_t size) {
    return size <= LARGEST_BLOCK ? g_try_malloc(size) : NULL;
}

static void release(png_structp png G_GNUC_UNUSED, png_voidp block) {
    g_free(block);
}

png_structp png_reader_new(void *context, png_error_ptr on_error, png_error_ptr on_warning) {
    return png_create_read_struct_2(PNG_LIBPNG_VER_STRING, context, on_error, on_warning, NULL, allocate,
                                    release);
}
