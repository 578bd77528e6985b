// An output file that appears whole or not at all.
#ifndef TROCHOID_OUTPUT_H
#define TROCHOID_OUTPUT_H

#include "base.h"

#include <stdio.h>

typedef struct trc_output trc_output;

// Makes a temporary file beside `path`. Open it before the work, so that a path that cannot be written is
// refused (TRC_ERROR_INPUT) at once. A symbolic link is written through, and a replaced file keeps its mode.
// What cannot be replaced, such as /dev/stdout, /dev/null or a FIFO, is written directly.
TRC_API trc_output *trc_output_open(const char *path, trc_error *error);

// Removes the temporary files that killed processes of this machine left beside `path`. It reads the whole
// folder, so call it once for a batch of files.
TRC_API void trc_output_tidy(const char *path);

// The path as it was given. The output owns the text.
TRC_API const char *trc_output_path(const trc_output *output);

// Write by either of these. The output owns the stream, and committing reports any error on it.
TRC_API bool trc_output_write(trc_output *output, const void *bytes, size_t size, trc_error *error);
TRC_API FILE *trc_output_stream(trc_output *output);

// The temporary file's absolute path, for a signal handler to unlink; NULL for an output that is written
// directly.
TRC_API const char *trc_output_leftover(const trc_output *output);

// Puts the file in place. Frees the output, even when it fails, which leaves any earlier file whole.
TRC_API bool trc_output_commit(trc_output *output, trc_error *error);
// The same, but fails and sets `taken` where the path names a file already, even one made meanwhile.
TRC_API bool trc_output_commit_new(trc_output *output, bool *taken, trc_error *error);
// Removes the temporary file and frees the output, which may be NULL.
TRC_API void trc_output_abort(trc_output *output);

#endif
