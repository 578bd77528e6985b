// A Metal shader as GLSL. docs/metal.md lists what is covered.
#pragma once

#include "trochoid/shader_text.h"

#include <glib.h>

typedef struct Glsl {
    // Goes between kernels/raster/user_library.glsl and user_stages.glsl, which say what it defines.
    GString *text;
    GArray *table; // of float: the shader's long constant arrays, which the text reads from a buffer
} Glsl;

// `text` is that of `shader`, perhaps rewritten. The caller clears `glsl`, even after a failure.
bool glsl_translate(Glsl *glsl, const trc_shader_text *shader, const char *text, trc_error *error);
void glsl_clear(Glsl *glsl);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Glsl, glsl_clear)
