// Patterns are matched in copies of the text whose comments are blanked, so offsets hold for the text itself.
#include "shader/text.h"

#include "failure.h"
#include "shader/spans.h"
#include "shader/stages.h"
#include "trochoid/render.h"

#include "kernels/raster/layout.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char GRID_LINE[] = DIRECTIVE("grid") "(\\S*)";
static const char PARAM_LINE[] = DIRECTIVE("param") "([^\\r\\n]*)";
static const char WAVES_LINE[] = "(?|\\b(?:u?int|short)\\s++WAVES\\s*+=\\s*+([^;\\r\\n]{0,80}?)\\s*;|#[ "
                                 "\\t]*+define[ \\t]++WAVES[ \\t]++(\\S*))";

static const char SEA[] = FUNCTION("sea");
static const char WAVE_OF[] = FUNCTION("waveOf");
static const char WAVE_STRUCT[] = "(\\bstruct\\s++SeaWave\\s*+" BRACES "\\s*+;)";
static const char WAVE_TABLE[] =
    "(\\bconstant\\s++SeaWave\\s++SEA_WAVES\\[WAVES\\]\\s*+=\\s*+" BRACES "\\s*+;)";
// But for the two that a table's sea() reads as well.
static const char CONSTANT[] = "(\\bconstant\\s++\\w++\\s++(?!WAVES\\b|EYE\\b)\\w++[^;=(){},]*+=[^;]*+;)";

struct trc_shader_text {
    char *name, *text;
    char *code; // `text` without its comments
    int grid, waves;
    Span grid_digits, waves_digits;
    GArray *parameters;  // of trc_shader_text_parameter
    GPtrArray *meanings; // one for each of those
    ShaderDefaults defaults;
    GStringChunk *names;
};

static int line_at(const trc_shader_text *shader, Span span) {
    return 1 + count_breaks(shader->text, 0, span.start);
}

typedef struct Count {
    const char *name, *pattern;
    int max;
} Count;

static bool read_count(const trc_shader_text *shader, const char *text, Count count, int *value, Span *digits,
                       trc_error *error) {
    g_autoptr(GArray) spans = find_all(count.pattern, text);
    if (spans->len == 0)
        return true;
    *digits = g_array_index(spans, Span, 0);
    if (spans->len > 1)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "%s:%d: %s is also on line %d; keep one shader in the file, with one %s",
                        shader->name, line_at(shader, g_array_index(spans, Span, 1)), count.name,
                        line_at(shader, *digits), count.name);
    g_autofree char *written = span_text(text, *digits);
    gint64 number = 0;
    if (!g_ascii_string_to_signed(written, 10, 1, count.max, &number, NULL))
        return trc_fail(error, TRC_ERROR_INPUT, "%s:%d: %s must be a whole number from 1 to %d, not '%s'",
                        shader->name, line_at(shader, *digits), count.name, count.max, written);
    *value = (int)number;
    return true;
}

static bool read_real(const char *text, double *value) {
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return end != text && !*end && isfinite(*value);
}

static bool read_parameters(trc_shader_text *shader, const char *text, trc_error *error) {
    g_autoptr(GArray) spans = find_all(PARAM_LINE, text);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GRegex) gap = g_regex_new("[ \\t]+", G_REGEX_RAW, 0, NULL);
    trc_shader_text_parameter parameter = {.line = 1};
    for (guint i = 0; i < spans->len; i++) {
        const Span span = g_array_index(spans, Span, i);
        parameter.line +=
            count_breaks(shader->text, i ? g_array_index(spans, Span, i - 1).start : 0, span.start);
        g_autofree char *written = span_text(text, span);
        g_auto(GStrv) words = g_regex_split(gap, written, 0);
        if (g_strv_length(words) < 4 || !read_real(words[1], &parameter.value) ||
            !read_real(words[2], &parameter.minimum) || !read_real(words[3], &parameter.maximum))
            return trc_fail(
                error, TRC_ERROR_INPUT,
                "%s:%d: write '// @param name default min max description', with decimal points, not '%s'",
                shader->name, parameter.line, written);
        if (!g_regex_match_simple("^[A-Za-z_\\x80-\\xff][\\w\\x80-\\xff]*$", words[0], G_REGEX_RAW, 0) ||
            i == USER_PARAMS)
            return trc_fail(error, TRC_ERROR_INPUT,
                            "%s:%d: a @param needs a name of letters and digits, and %d are the most",
                            shader->name, parameter.line, USER_PARAMS);
        parameter.name = g_string_chunk_insert(shader->names, words[0]);
        if (!g_hash_table_add(seen, (gpointer)parameter.name))
            return trc_fail(error, TRC_ERROR_INPUT, "%s:%d: @param %s is given twice; remove one",
                            shader->name, parameter.line, parameter.name);
        g_array_append_val(shader->parameters, parameter);
        g_autofree char *meaning = g_strstrip(g_strjoinv(" ", words + 4));
        for (char *letter = meaning; *letter; letter++)
            if (g_ascii_iscntrl(*letter))
                *letter = ' ';
        g_ptr_array_add(shader->meanings,
                        g_utf8_make_valid(*meaning ? meaning : "A @param of the shader", -1));
    }
    return true;
}

static bool read_seconds(const trc_shader_text *shader, const char *text, const char *pattern,
                         double *seconds, trc_error *error) {
    const Span span = find_first(pattern, text);
    g_autofree char *written = span_text(text, span);
    *seconds = NAN;
    return !span.end || (read_real(written, seconds) && fabs(*seconds) <= TRC_MAX_TIME) ||
           trc_fail(error, TRC_ERROR_INPUT, "%s:%d: give a number of seconds, up to %d, not '%s'",
                    shader->name, line_at(shader, span), TRC_MAX_TIME, written);
}

static bool read_defaults(trc_shader_text *shader, const char *text, trc_error *error) {
    g_autofree char *sweeps =
        g_strstrip(span_text(text, find_first(DIRECTIVE("sweeps") "([^\\r\\n]*)", text)));
    shader->defaults.sweeps = *sweeps ? g_string_chunk_insert(shader->names, sweeps) : NULL;
    return read_seconds(shader, text, DIRECTIVE("still") "(\\S*)", &shader->defaults.still, error) &&
           read_seconds(shader, text, DIRECTIVE("length") "(\\S*)", &shader->defaults.length, error);
}

static trc_shader_text *parse_stage(const char *name, const char *whole, int stage, trc_error *error) {
    if (strlen(whole) > TRC_MAX_SHADER_SIZE) {
        trc_fail(error, TRC_ERROR_INPUT, "%s is over 1 MiB, the limit for a shader", name);
        return NULL;
    }
    char *text = stage_text(name, whole, stage, error);
    if (!text)
        return NULL;
    g_autoptr(trc_shader_text) shader = g_new0(trc_shader_text, 1);
    *shader = (trc_shader_text){.name = g_strdup(name),
                                .text = text,
                                .meanings = g_ptr_array_new_with_free_func(g_free),
                                .code = without_comments(text, false),
                                .parameters = g_array_new(FALSE, FALSE, sizeof(trc_shader_text_parameter)),
                                .names = g_string_chunk_new(256)};
    g_autofree char *annotated = without_comments(text, true);
    const Count grid = {"@grid", GRID_LINE, TRC_MAX_GRID};
    const Count waves = {"WAVES", WAVES_LINE, TRC_MAX_WAVES};
    const bool is_read =
        read_count(shader, annotated, grid, &shader->grid, &shader->grid_digits, error) &&
        read_count(shader, shader->code, waves, &shader->waves, &shader->waves_digits, error) &&
        read_parameters(shader, annotated, error) && read_defaults(shader, annotated, error);
    return is_read ? g_steal_pointer(&shader) : NULL;
}

trc_shader_text *trc_shader_text_parse(const char *name, const char *text, trc_error *error) {
    return parse_stage(name, text, 0, error);
}

trc_shader_text *trc_shader_text_open(const char *path, trc_error *error) {
    return shader_text_open_stage(path, 0, error);
}

trc_shader_text *shader_text_open_stage(const char *path, int stage, trc_error *error) {
    g_autofree char *text = g_malloc0(TRC_MAX_SHADER_SIZE + 2); // one byte past the limit, and the NUL
    FILE *file = fopen(path, "rb");
    const size_t size = file ? fread(text, 1, TRC_MAX_SHADER_SIZE + 1, file) : 0;
    const int problem = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (problem)
        trc_fail(error, TRC_ERROR_INPUT, "cannot read the shader %s: %s", path, g_strerror(problem));
    else if (strlen(text) != size)
        trc_fail(error, TRC_ERROR_INPUT, "%s holds NUL bytes, as UTF-16 does; save the shader as UTF-8",
                 path);
    else
        return parse_stage(path, text, stage, error);
    return NULL;
}

void trc_shader_text_free(trc_shader_text *shader) {
    if (!shader)
        return;
    g_free(shader->name);
    g_free(shader->text);
    g_free(shader->code);
    g_array_unref(shader->parameters);
    g_ptr_array_unref(shader->meanings);
    g_string_chunk_free(shader->names);
    g_free(shader);
}

int trc_shader_text_grid(const trc_shader_text *shader) {
    return shader->grid;
}

int trc_shader_text_waves(const trc_shader_text *shader) {
    return shader->waves;
}

const trc_shader_text_parameter *trc_shader_text_parameters(const trc_shader_text *shader, size_t *count) {
    *count = shader->parameters->len;
    return (const trc_shader_text_parameter *)shader->parameters->data;
}

const char *shader_text_name(const trc_shader_text *shader) {
    return shader->name;
}

const char *shader_text_source(const trc_shader_text *shader) {
    return shader->text;
}

const char *shader_text_meaning(const trc_shader_text *shader, size_t parameter) {
    return shader->meanings->pdata[parameter];
}

ShaderDefaults shader_text_defaults(const trc_shader_text *shader) {
    return shader->defaults;
}

bool shader_text_has_table(const trc_shader_text *shader) {
    return find_first(WAVE_TABLE, shader->code).end > 0;
}

bool trc_shader_text_needs_table(const trc_shader_text *shader, int waves) {
    return shader_text_has_table(shader) ? waves != shader->waves : waves > OWN_HEADINGS;
}

char *shader_text_wave_code(const trc_shader_text *shader) {
    const char *const pieces[] = {WAVE_STRUCT, shader_text_has_table(shader) ? WAVE_TABLE : WAVE_OF, SEA};
    g_autoptr(GString) code = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        const Span span = find_first(pieces[i], shader->code);
        g_string_append_len(code, shader->code + span.start, span.end - span.start);
    }
    g_autoptr(GArray) constants = find_all(CONSTANT, shader->code);
    for (guint i = 0; i < constants->len; i++) {
        g_autofree char *constant = span_text(shader->code, g_array_index(constants, Span, i));
        g_autofree char *name = span_text(constant, find_first("(\\w++)\\s*+[\\[=]", constant));
        g_autofree char *word = g_strdup_printf("\\b(%s)\\b", name);
        if (find_first(word, code->str).end)
            g_string_append(code, constant);
    }
    g_auto(GStrv) words = g_strsplit_set(code->str, " \t\r\n", -1);
    return g_strjoinv("", words);
}

typedef struct Patch {
    Span span;
    char *text;
} Patch;

static void patch_clear(gpointer patch) {
    g_free(((Patch *)patch)->text);
}

static int later_first(gconstpointer a, gconstpointer b) {
    return ((const Patch *)b)->span.start - ((const Patch *)a)->span.start;
}

static bool patch_count(const trc_shader_text *shader, Span digits, int value, const char *form,
                        GArray *patches, trc_error *error) {
    if (value && !digits.end)
        return trc_fail(error, TRC_ERROR_INPUT, "%s has no line '%s' to change; add one", shader->name, form);
    if (value)
        g_array_append_vals(patches, &(Patch){digits, g_strdup_printf("%d", value)}, 1);
    return true;
}

// From the table's struct on, since the shader has its own WAVES, and with the shader's line endings.
static char *table_text(const trc_shader_text *shader, const char *table) {
    g_autofree char *definitions = g_strdup(table + find_first(WAVE_STRUCT, table).start);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(definitions), "\n", -1);
    return g_strjoinv(line_ending(shader->text), lines);
}

// waveOf() stays, so that nothing of the user's is lost, but only the old sea() may have called it.
static bool check_wave_of(const trc_shader_text *shader, Span sea, trc_error *error) {
    g_autofree char *rest = g_strdup(shader->code);
    blank(rest, sea);
    blank(rest, find_first(WAVE_OF, shader->code));
    const Span call = find_first("\\b(waveOf)\\s*\\(", rest);
    return !call.end ||
           trc_fail(error, TRC_ERROR_INPUT,
                    "%s:%d: waveOf() knows only %d waves, and is called outside sea(); keep to that many "
                    "waves, or paste in 'trochoid waves --metal' by hand",
                    shader->name, line_at(shader, call), OWN_HEADINGS);
}

// Before the shader had foam, its sea() took four arguments and gave no squeeze.
static void fit_sea(const trc_shader_text *shader, Span sea, GString *table) {
    int commas = 0;
    for (const char *letter = shader->code + sea.start; *letter != ')'; letter++)
        commas += *letter == ',';
    if (commas == 3)
        g_string_replace(table, ", thread float& squeeze) {", ") {\n    float squeeze;", 1);
}

static bool patch_table(const trc_shader_text *shader, const char *table, GArray *patches, trc_error *error) {
    Span sea = find_first(SEA, shader->code);
    if (!sea.end)
        return trc_fail(
            error, TRC_ERROR_INPUT,
            "%s has no function 'float3 sea(...)' for the wave table to replace; keep to %d waves, or "
            "paste in 'trochoid waves --metal' by hand",
            shader->name, OWN_HEADINGS);
    if (!check_wave_of(shader, sea, error))
        return false;
    g_autoptr(GString) replacement = g_string_new(table);
    fit_sea(shader, sea, replacement);
    // An earlier table goes too: from the last piece back, with the comments that lie between the pieces.
    const Span earlier[] = {find_first(WAVE_TABLE, shader->code), find_first(WAVE_STRUCT, shader->code)};
    for (size_t i = 0; i < G_N_ELEMENTS(earlier); i++) {
        const char *after = shader->code + earlier[i].end;
        if (earlier[i].end && after + strspn(after, " \t\r\n") == shader->code + sea.start)
            sea.start = earlier[i].start;
        else if (earlier[i].end)
            g_array_append_vals(patches, &(Patch){earlier[i], g_strdup("")}, 1);
    }
    g_array_append_vals(patches, &(Patch){sea, table_text(shader, replacement->str)}, 1);
    return true;
}

char *trc_shader_text_rewrite(const trc_shader_text *shader, trc_shader_text_edit edit, trc_error *error) {
    g_autoptr(GArray) patches = g_array_new(FALSE, FALSE, sizeof(Patch));
    g_array_set_clear_func(patches, patch_clear);
    if (!patch_count(shader, shader->grid_digits, edit.grid, "// @grid N", patches, error) ||
        !patch_count(shader, shader->waves_digits, edit.waves, "constant int WAVES = N;", patches, error) ||
        (edit.table && !patch_table(shader, edit.table, patches, error)))
        return NULL;
    g_array_sort(patches, later_first);
    g_autoptr(GString) text = g_string_new(shader->text);
    for (guint i = 0; i < patches->len; i++) {
        const Patch *patch = &g_array_index(patches, Patch, i);
        if (i && patch->span.end > patch[-1].span.start) {
            trc_fail(error, TRC_ERROR_INPUT,
                     "%s:%d: the wave table would replace this line; move it to the top", shader->name,
                     line_at(shader, patch[-1].span));
            return NULL;
        }
        g_string_erase(text, patch->span.start, patch->span.end - patch->span.start);
        if (edit.keeps_lines && edit.table && !g_ascii_isdigit(patch->text[0])) {
            g_autofree char *mark =
                g_strdup_printf("\n#line %d\n", 1 + count_breaks(shader->text, 0, patch->span.end));
            g_string_insert(text, patch->span.start, mark);
        }
        g_string_insert(text, patch->span.start, patch->text);
    }
    return g_string_free(g_steal_pointer(&text), FALSE); // GLib allocates with malloc
}
