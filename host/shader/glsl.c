// The top level: structs, constants and functions, and what the stages need to know of them.
#include "failure.h"
#include "shader/text.h"
#include "shader/translator.h"

#include "kernels/raster/layout.h"

#include <string.h>

// A compiler's stack and time grow with these. Tables in the buffer do not count.
enum { MOST_CODE_TOKENS = 1 << 16, MOST_STATEMENT_TOKENS = 4096, MOST_NAME_BYTES = 255 };
// Shorter arrays stay in the code, where a compiler can fold them.
enum { LEAST_TABLE_NUMBERS = 25 };

static const char QUALIFIERS[] = "const constant constexpr thread";

static const char *keep(Translator *translator, char *text) {
    g_autofree char *owned = text;
    return g_string_chunk_insert(translator->outline->source.texts, owned);
}

static void add_type(Translator *translator, const char *name, const char *type) {
    g_hash_table_insert(translator->types, (void *)name, (void *)type);
    if (is_built_in(type))
        g_hash_table_insert(translator->zeros, (void *)type,
                            (void *)keep(translator, g_strconcat(type, "(0)", NULL)));
}

static void add_built_in_types(Translator *translator) {
    static const char *const SCALARS[][3] = {
        {"float", "float", "vec"},  {"half", "float", "vec"},     {"packed_float", "float", "vec"},
        {"int", "int", "ivec"},     {"short", "int", "ivec"},     {"uint", "uint", "uvec"},
        {"ushort", "uint", "uvec"}, {"unsigned", "uint", "uvec"}, {"bool", "bool", "bvec"}};
    for (size_t i = 0; i < G_N_ELEMENTS(SCALARS); i++) {
        const char *const *names = SCALARS[i];
        add_type(translator, names[0], names[1]);
        for (int size = 2; size <= 4; size++) {
            add_type(translator, keep(translator, g_strdup_printf("%s%d", names[0], size)),
                     keep(translator, g_strdup_printf("%s%d", names[2], size)));
            for (int rows = 2; rows <= 4 && g_str_equal(names[1], "float"); rows++)
                add_type(translator, keep(translator, g_strdup_printf("%s%dx%d", names[0], size, rows)),
                         keep(translator, g_strdup_printf("mat%dx%d", size, rows)));
        }
    }
    add_type(translator, "Uniforms", USER_PREFIX "Uniforms");
    add_type(translator, "Params", USER_PREFIX "Params");
}

typedef struct Field {
    const char *type;
    const Token *name;
} Field;

static GArray *fields_of(const Translator *translator, const Item *item) {
    GArray *fields = g_array_new(FALSE, FALSE, sizeof(Field));
    const char *type = NULL;
    for (Tokens rest = token_inside(item->body); rest.start < rest.end;) {
        if (!token_is(rest.start - 1, ","))
            type = take_type(translator, &rest.start);
        if (type && rest.start->kind == TOKEN_NAME)
            g_array_append_vals(fields, &(Field){type, rest.start}, 1);
        rest.start = tokens_find(rest, ", ;") + 1;
    }
    return fields;
}

static bool is_array(const Token *name) {
    return token_is(name + 1, "[") && !token_is(name + 2, "[");
}

static void put_struct(Translator *translator, const Item *item) {
    g_autoptr(GString) type = g_string_new(NULL), zero = g_string_new(NULL);
    append_name(type, item->name->text);
    put(translator, item->name, " struct %s{", type->str);
    put_tokens(translator, token_inside(item->body));
    put(translator, item->body + item->body->reach, "}");
    put_tokens(translator, (Tokens){token_after(item->body), item->all.end});
    g_autoptr(GArray) fields = fields_of(translator, item);
    bool has_zero = true;
    for (guint i = 0; has_zero && i < fields->len; i++) {
        const Field field = g_array_index(fields, Field, i);
        has_zero = is_built_in(field.type) && !is_array(field.name);
        g_string_append_printf(zero, "%s%s(0)", i ? ", " : "", field.type);
    }
    const char *kept = keep(translator, g_strdup(type->str));
    add_type(translator, item->name->text, kept);
    if (!has_zero)
        return;
    put(translator, item->name, "const %s trc_zero_%s = %s(%s);", kept, kept, kept, zero->str);
    g_hash_table_insert(translator->zeros, (void *)kept,
                        (void *)keep(translator, g_strconcat("trc_zero_", kept, NULL)));
}

// Moves `*token` past qualifiers, and says whether they forbid writing.
static bool take_qualifiers(const Token **token) {
    bool is_constant = false;
    for (*token = skip_attributes(*token); token_among(*token, QUALIFIERS); ++*token)
        is_constant |= !token_is(*token, "thread");
    return is_constant;
}

static void put_parameter(Translator *translator, Tokens tokens) {
    const Token *next = tokens.start;
    bool is_constant = take_qualifiers(&next);
    const char *type = take_type(translator, &next);
    is_constant |= take_qualifiers(&next);
    const bool is_reference = token_is(next, "&");
    next += is_reference;
    if (!type || (next < tokens.end && next->kind != TOKEN_NAME) || tokens_find(tokens, "=") < tokens.end) {
        refuse(translator, next,
               type ? "a pointer, or a parameter with a default," : "this parameter's type");
        return;
    }
    const bool is_shared = is_reference || (next < tokens.end && is_array(next));
    put(translator, next, " %s%s", is_shared && !is_constant ? "inout " : "", type);
    if (next == tokens.end)
        return;
    note_type(translator->variables, next, type);
    put_name(translator, next);
    put_tokens(translator, (Tokens){next + 1, tokens.end});
}

static bool mentions(Tokens tokens, const char *name) {
    for (const Token *token = tokens.start; token < tokens.end; token++)
        if (token_is(token, name))
            return true;
    return false;
}

static void put_function(Translator *translator, const Item *item) {
    const Token *next = item->all.start;
    take_qualifiers(&next);
    const char *type = token_is(next, "void") ? next++->text : take_type(translator, &next);
    if (!type || next != item->name) {
        g_autofree char *what = g_strdup_printf("a function declared with '%s'", next->text);
        refuse(translator, next, what);
        return;
    }
    g_hash_table_remove_all(translator->variables);
    put(translator, next, " %s", type);
    put_name(translator, next);
    put(translator, next, "(");
    for (Tokens rest = token_inside(next + 1); rest.start < rest.end && !token_is(rest.start, "void");) {
        const Token *end = tokens_find(rest, ",");
        put_parameter(translator, (Tokens){rest.start, end});
        put(translator, end, "%s", end < rest.end ? "," : "");
        rest.start = end + 1;
    }
    put(translator, next + 1 + next[1].reach, ")");
    // A hash keeps only a product's last digits, so fusing its operations would give another pattern.
    translator->is_exact = mentions(item->all, "fract");
    translator->result = type;
    put_tokens(translator, (Tokens){token_after(next + 1), item->all.end});
    translator->result = NULL;
}

// How many floats one row of that type holds; 0 if it holds anything else.
static guint floats_in(const Translator *translator, const Token *type) {
    const Item *item = outline_find(translator->outline, type->text);
    if (!item || item->kind != ITEM_STRUCT)
        return token_among(type, "float half");
    g_autoptr(GArray) fields = fields_of(translator, item);
    for (guint i = 0; i < fields->len; i++)
        if (!g_str_equal(g_array_index(fields, Field, i).type, "float") ||
            is_array(g_array_index(fields, Field, i).name))
            return 0;
    return fields->len;
}

// False unless the list holds only plain numbers.
static bool read_numbers(Tokens list, GArray *numbers) {
    for (const Token *token = list.start; token < list.end; token++) {
        if (token_among(token, "{ } ,"))
            continue;
        const bool is_negative = token_is(token, "-");
        Value value;
        token += is_negative;
        if (!number_value(token, &value) || !token_among(token + 1, ", }"))
            return false;
        g_array_append_vals(numbers, &(float){(float)(is_negative ? -value.at[0] : value.at[0])}, 1);
    }
    return true;
}

static bool constant_named(Evaluator *evaluator, const char *name, const char *field, Value *value) {
    return !field && outline_constant(evaluator->context, evaluator, name, value);
}

// Metal reads a constant array from memory. As GLSL, each corner might get a copy of its own.
static bool put_table(Translator *translator, Tokens tokens) {
    const Token *name = tokens.start;
    const char *type = take_type(translator, &name);
    if (!type || name->kind != TOKEN_NAME || !is_array(name))
        return false;
    const Token *equals = token_after(name + 1);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(float));
    if (!token_is(equals, "=") || !token_is(equals + 1, "{") || token_after(equals + 1) + 1 != tokens.end ||
        !read_numbers(token_inside(equals + 1), numbers) || numbers->len < LEAST_TABLE_NUMBERS)
        return false;
    const guint width = floats_in(translator, tokens.start), rows = width ? numbers->len / width : 0;
    Value size = {.at = {rows}};
    GArray *table = translator->glsl->table;
    if (rows * width != numbers->len ||
        (name[1].reach > 1 &&
         !evaluate(&(Evaluator){.look_up = constant_named, .context = translator->outline},
                   token_inside(name + 1), &size)) ||
        size.at[0] != rows)
        return false;
    if (table->len + numbers->len > USER_TABLE_FLOATS) {
        translator->failed = !source_fail(&translator->outline->source, name, translator->error,
                                          "constant tables may hold %d numbers in all; shorten %s",
                                          USER_TABLE_FLOATS, name->text);
        return true;
    }
    put(translator, name, " TRC_%s_TABLE trc_table_%u { layout(offset = %zu) %s",
        table->len + numbers->len <= USER_SHORT_TABLE_FLOATS ? "SHORT" : "LONG", table->len,
        table->len * sizeof(float), type);
    put_name(translator, name);
    put(translator, name, "[%u]; };", rows);
    g_array_append_vals(table, numbers->data, numbers->len);
    g_hash_table_insert(translator->tables, (void *)name->text, GUINT_TO_POINTER(rows));
    return true;
}

// GLSL's `const` takes no call of ours, so such a constant, and any made from it, is a variable.
static void put_constant(Translator *translator, Tokens tokens, GHashTable *variables) {
    bool is_fixed = true;
    for (const Token *token = tokens.start; token < tokens.end; token++)
        is_fixed &= !g_hash_table_contains(variables, token->text) &&
                    !g_hash_table_contains(translator->tables, token->text) &&
                    !(token->kind == TOKEN_NAME && token_is(token + 1, "(") &&
                      !g_hash_table_contains(translator->types, token->text));
    for (const Token *token = tokens.start; !is_fixed && token < tokens.end; token = token_after(token))
        if (token->kind == TOKEN_NAME && (token_is(token + 1, "=") || token_is(token + 1, "[")))
            g_hash_table_add(variables, (void *)token->text);
    put(translator, tokens.start, "%s", is_fixed && tokens.start->kind == TOKEN_NAME ? " const " : "");
    put_tokens(translator, tokens);
}

// `typedef A B;` or `using B = A;`.
static bool take_alias(Translator *translator, Tokens tokens) {
    const bool is_using = token_is(tokens.start, "using");
    if (!token_among(tokens.start, "typedef using") || tokens.end - tokens.start < 4)
        return false;
    const Token *next = tokens.start + (is_using ? 3 : 1);
    const char *type = take_type(translator, &next);
    if (!type || next + (is_using ? 1 : 2) != tokens.end)
        return false;
    add_type(translator, (is_using ? tokens.start + 1 : next)->text, type);
    return true;
}

static void check_size(Translator *translator, Tokens tokens, ptrdiff_t *total) {
    const Token *statement = tokens.start;
    for (const Token *token = tokens.start; token < tokens.end && !translator->failed; token++) {
        statement = token_is(token, ";") ? token : statement;
        const Source *source = &translator->outline->source;
        if (++*total > MOST_CODE_TOKENS)
            translator->failed =
                !source_fail(source, token, translator->error, "the code is too long: it may have %d tokens",
                             MOST_CODE_TOKENS);
        else if (token - statement > MOST_STATEMENT_TOKENS)
            translator->failed =
                !source_fail(source, token, translator->error,
                             "this statement is too long: it may have %d tokens", MOST_STATEMENT_TOKENS);
        else if (strlen(token->text) > MOST_NAME_BYTES)
            translator->failed =
                !source_fail(source, token, translator->error,
                             "this name is too long: it may have %d letters", MOST_NAME_BYTES);
    }
}

static void put_items(Translator *translator) {
    g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
    const GArray *items = translator->outline->items;
    ptrdiff_t total = 0;
    for (guint i = 0; i < items->len && !translator->failed; i++) {
        const Item *item = &g_array_index(items, Item, i);
        Tokens bare = item->all;
        take_qualifiers(&bare.start);
        if (item->kind == ITEM_OTHER && (take_alias(translator, bare) || put_table(translator, bare)))
            continue;
        check_size(translator, item->all, &total);
        if (item->kind == ITEM_FUNCTION)
            put_function(translator, item);
        else if (item->body)
            put_struct(translator, item);
        else
            put_constant(translator, bare, variables);
    }
}

static void put_params(Translator *translator, const trc_shader_text *shader) {
    size_t count = 0;
    const trc_shader_text_parameter *parameters = trc_shader_text_parameters(shader, &count);
    g_string_append_printf(translator->glsl->text, "struct " USER_PREFIX "Params { %s",
                           count ? "" : "float unused;");
    for (size_t i = 0; i < count; i++) {
        const Token name = {.text = parameters[i].name, .line = parameters[i].line};
        put(translator, &name, "float");
        put_name(translator, &name);
        put(translator, &name, ";");
    }
    g_string_append(translator->glsl->text, "};\n");
    translator->line = 0;
}

static bool has_attribute(const Token *name, const char *attribute) {
    return mentions((Tokens){name + 1, skip_attributes(name + 1)}, attribute);
}

static const char *interpolation_of(Field field) {
    if (has_attribute(field.name, "flat") || strchr("iu", *field.type))
        return "flat";
    return has_attribute(field.name, "center_no_perspective")     ? "noperspective"
           : has_attribute(field.name, "centroid_no_perspective") ? "centroid noperspective"
           : has_attribute(field.name, "centroid_perspective")    ? "centroid"
                                                                  : "smooth";
}

// False if no field is the position.
static bool put_varyings(Translator *translator, const Item *vertex) {
    GString *text = g_string_append(translator->glsl->text, "\n#define TRC_VARYINGS(X)");
    g_autoptr(GArray) fields = fields_of(translator, vertex);
    const Token *position = NULL;
    int count = 0;
    for (guint i = 0; i < fields->len; i++) {
        const Field field = g_array_index(fields, Field, i);
        if (has_attribute(field.name, "position")) {
            position = field.name;
            continue;
        }
        if (!is_built_in(field.type) || strchr("bm", *field.type) || is_array(field.name) ||
            count == USER_VARYINGS)
            refuse(translator, field.name,
                   "a field of Vertex past the fifteenth, or not a number or vector,");
        g_string_append_printf(text, " X(%d, %s, %s, ", count++, interpolation_of(field), field.type);
        append_name(text, field.name->text);
        g_string_append(text, ")");
    }
    g_string_append(text, "\n#define TRC_POSITION ");
    append_name(text, position ? position->text : "");
    g_string_append_printf(text, "\n#define TRC_DISCARDS %d\n",
                           mentions(tokens_of(translator->outline->source.tokens), "discard_fragment"));
    return position != NULL;
}

bool glsl_translate(Glsl *glsl, const trc_shader_text *shader, const char *text, trc_error *error) {
    *glsl = (Glsl){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(float))};
    g_auto(ShaderOutline) outline = {0};
    if (!outline_read(&outline, shader->name, text, error))
        return false;
    g_autoptr(GHashTable) types = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) zeros = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) tables = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) fields = g_hash_table_new(g_str_hash, g_str_equal);
    Translator translator = {&outline,
                             glsl,
                             .types = types,
                             .zeros = zeros,
                             .tables = tables,
                             .fields = fields,
                             .variables = variables,
                             .error = error};
    add_built_in_types(&translator);
    put_params(&translator, shader);
    put_items(&translator);
    const Item *vertex = outline_find(&outline, "Vertex");
    const bool has_position = vertex && put_varyings(&translator, vertex);
    return !translator.failed &&
           (has_position ||
            trc_fail(error, TRC_ERROR_INPUT, "%s must define struct Vertex, with a float4 [[position]]",
                     shader->name));
}

void glsl_clear(Glsl *glsl) {
    if (glsl->text)
        g_string_free(g_steal_pointer(&glsl->text), TRUE);
    g_clear_pointer(&glsl->table, g_array_unref);
}
