// What the other files here need of a shader's text.
#pragma once

#include "shader_scene.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(trc_shader_text, trc_shader_text_free)

enum { OWN_HEADINGS = 8 }; // the length of the Metal shader's table of headings

// `stage` counts from 1; 0 is the last.
trc_shader_text *shader_text_open_stage(const char *path, int stage, trc_error *error);

const char *shader_text_name(const trc_shader_text *shader);
const char *shader_text_source(const trc_shader_text *shader);
const char *shader_text_meaning(const trc_shader_text *shader, size_t parameter); // its description, in UTF-8
ShaderDefaults shader_text_defaults(const trc_shader_text *shader);
bool shader_text_has_table(const trc_shader_text *shader);

// All the code that a wave table would remove or leave unused, without comments or spaces. The caller frees
// it.
char *shader_text_wave_code(const trc_shader_text *shader);
