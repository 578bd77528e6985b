// The text of a user's Metal shader: its `// @grid` and `// @param` lines, and its WAVES.
#ifndef TROCHOID_SHADER_TEXT_H
#define TROCHOID_SHADER_TEXT_H

#include "base.h"

enum { TRC_MAX_SHADER_SIZE = 1 << 20 }; // bytes

typedef struct trc_shader_text trc_shader_text;

// A line of the form `// @param name default min max description`.
typedef struct trc_shader_text_parameter {
    const char *name;
    double value, minimum, maximum;
    int line; // from 1
} trc_shader_text_parameter;

// Of a file with several stages, these take the last.
// Refuses, by file and line, a line of those three kinds that is malformed, out of range or repeated.
TRC_API trc_shader_text *trc_shader_text_open(const char *path, trc_error *error);
// `name` is what messages call it.
TRC_API trc_shader_text *trc_shader_text_parse(const char *name, const char *text, trc_error *error);
TRC_API void trc_shader_text_free(trc_shader_text *shader); // which may be NULL

// Each is 0 for a shader that has no such line.
TRC_API int trc_shader_text_grid(const trc_shader_text *shader);
TRC_API int trc_shader_text_waves(const trc_shader_text *shader);

// In the order of their lines, which is that of the fields of Params. The shader owns them.
TRC_API const trc_shader_text_parameter *trc_shader_text_parameters(const trc_shader_text *shader,
                                                                    size_t *count);

// Whether the shader, with only WAVES changed, would read outside its table of waves or leave part of it.
TRC_API bool trc_shader_text_needs_table(const trc_shader_text *shader, int waves);

typedef struct trc_shader_text_edit {
    int grid, waves; // 0 keeps the shader's own
    // NULL, or what `trochoid waves --metal` prints. Its table and sea() replace the shader's sea(), and any
    // earlier table. They move the lines that follow; the other edits do not.
    const char *table;
    bool keeps_lines; // #line marks follow the table, so that a compiler names the shader's own lines
} trc_shader_text_edit;

// The text with those edits and every other byte as it was. The caller frees it with free().
TRC_API char *trc_shader_text_rewrite(const trc_shader_text *shader, trc_shader_text_edit edit,
                                      trc_error *error);

#endif
