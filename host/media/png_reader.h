// libpng's reader, made safe for strangers' files.
#pragma once

#include <png.h>

// As png_create_read_struct. It skips a chunk too large to be worth holding.
png_structp png_reader_new(void *context, png_error_ptr on_error, png_error_ptr on_warning);
