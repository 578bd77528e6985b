// Statements and expressions. Where Metal converts a value silently and the type is known, a constructor does
// it. Each `put_` that returns a token gives the first that it left, or NULL if the tokens are not its kind.
#include "shader/translator.h"

#include "kernels/raster/layout.h"

#include <string.h>

enum { MOST_DEPTH = 4 * MOST_NESTING };

static const char KEPT_WORDS[] = "break case const continue default do else false struct switch true void";
static const char ARITHMETIC[] = "+ - * /", UPDATES[] = "+= -= *= /=";
static const char UNCOVERED[] =
    "auto class decltype device double enum goto long namespace operator sizeof "
    "template this threadgroup typedef typename union using -> :: # ## \" ' \\ ...";

void put(Translator *translator, const Token *at, const char *format, ...) {
    GString *text = translator->glsl->text;
    if (at->line != translator->line)
        g_string_append_printf(text, "\n#line %d \"" USER_FILE "\"\n", translator->line = at->line);
    va_list values;
    va_start(values, format);
    g_string_append_vprintf(text, format, values);
    va_end(values);
}

static bool may_be_swizzle(const char *name) {
    const size_t length = strlen(name);
    return length <= 4 && (strspn(name, "xyzw") == length || strspn(name, "rgba") == length);
}

// A name that could be a swizzle stays, since it may be one. GLSL reserves none of those.
void append_name(GString *text, const char *name) {
    if (!may_be_swizzle(name))
        g_string_append(text, USER_PREFIX);
    for (; *name; name++)
        g_string_append_printf(text, *name & 0x80 ? "U%02X" : "%c", (unsigned char)*name);
    g_string_append_c(text, ' ');
}

void put_name(Translator *translator, const Token *name) {
    put(translator, name, " ");
    append_name(translator->glsl->text, name->text);
}

void refuse(Translator *translator, const Token *at, const char *what) {
    if (!translator->failed)
        source_fail(&translator->outline->source, at, translator->error,
                    "%s is not covered by the translation to Vulkan; write it another way", what);
    translator->failed = true;
}

const char *take_type(const Translator *translator, const Token **token) {
    const char *type = g_hash_table_lookup(translator->types, (*token)->text);
    if (type)
        *token += 1 + (token_is(*token, "unsigned") && token_among(*token + 1, "int short"));
    return type;
}

bool is_built_in(const char *type) {
    return g_str_has_prefix(type, "vec") || g_str_has_prefix(type, "mat") ||
           g_str_has_prefix(type + 1, "vec") || token_among(&(Token){.text = type}, "float int uint bool");
}

const Token *skip_attributes(const Token *token) {
    while (token_is(token, "[") && token_is(token + 1, "["))
        token = token_after(token);
    return token;
}

void note_type(GHashTable *names, const Token *name, const char *type) {
    const char *earlier = g_hash_table_lookup(names, name->text);
    const bool is_plain =
        is_built_in(type) && !token_is(name + 1, "[") && (!earlier || g_str_equal(earlier, type));
    g_hash_table_insert(names, (void *)name->text, (void *)(is_plain ? type : ""));
}

static void put_call(Translator *translator, const Token *at, const char *function, Tokens arguments) {
    put(translator, at, " %s(", function);
    put_tokens(translator, arguments);
    put(translator, arguments.end, ") ");
}

// Each list in braces is a column.
static void put_matrix(Translator *translator, const Token *at, const char *type, Tokens items) {
    put(translator, at, " %s(", type);
    for (const Token *end; items.start < items.end; items.start = end + 1) {
        end = tokens_find(items, ",");
        const char column[] = {'v', 'e', 'c', type[strlen(type) - 1], '\0'};
        if (token_is(items.start, "{") && token_after(items.start) == end)
            put_call(translator, items.start, column, token_inside(items.start));
        else
            put_tokens(translator, (Tokens){items.start, end});
        put(translator, end, "%s", end < items.end ? "," : "");
    }
    put(translator, items.end, ") ");
}

// The list after a type, in either kind of bracket.
static void put_constructed(Translator *translator, const char *type, const Token *bracket) {
    Tokens items = token_inside(bracket);
    items.end -= items.start < items.end && token_is(items.end - 1, ",");
    const char *zero = g_hash_table_lookup(translator->zeros, type);
    if (items.start == items.end && zero)
        put(translator, bracket, " %s ", zero);
    else if (g_str_has_prefix(type, "mat"))
        put_matrix(translator, bracket, type, items);
    else
        put_call(translator, bracket, type, items);
}

static void put_converted(Translator *translator, const char *type, Tokens value) {
    if (token_is(value.start, "{") && token_after(value.start) == value.end)
        put_constructed(translator, type, value.start);
    else
        put_call(translator, value.start, is_built_in(type) ? type : "", value);
}

// One name, its sizes and its first value.
static void put_declarator(Translator *translator, const char *type, Tokens tokens) {
    const Token *name = tokens.start, *value = tokens_find(tokens, "= { (");
    if (name->kind != TOKEN_NAME || (token_is(value, "(") && !translator->result)) {
        refuse(translator, name, name->kind == TOKEN_NAME ? "a member function" : "this declaration");
        return;
    }
    note_type(translator->result ? translator->variables : translator->fields, name, type);
    put_name(translator, name);
    put_tokens(translator, (Tokens){name + 1, value});
    if (value == tokens.end)
        return;
    put(translator, value, "= ");
    const Tokens given = {value + token_is(value, "="), tokens.end};
    if (token_is(name + 1, "["))
        put_tokens(translator, given);
    else if (token_is(value, "(") && token_after(value) == tokens.end)
        put_constructed(translator, type, value);
    else
        put_converted(translator, type, given);
}

static const Token *put_typed(Translator *translator, Tokens rest) {
    const Token *next = rest.start;
    const char *type = take_type(translator, &next);
    if (!type)
        return NULL;
    if (next < rest.end && token_among(next, "( {")) {
        put_constructed(translator, type, next);
        return token_after(next);
    }
    if (token_among(next, "* &"))
        refuse(translator, next, "a pointer, or a reference other than a parameter,");
    put(translator, rest.start, " %s ", type);
    for (bool goes_on = next < rest.end && next->kind == TOKEN_NAME; goes_on;) {
        const Token *end = tokens_find((Tokens){next, rest.end}, ", ;");
        put_declarator(translator, type, (Tokens){next, end});
        goes_on = end < rest.end && token_is(end, ",");
        put(translator, end, "%s", goes_on ? ", " : "");
        next = end + goes_on;
    }
    return next;
}

// The type in a cast such as `(float)`, or NULL.
static const char *cast_type(const Translator *translator, const Token *bracket) {
    const Token *next = bracket + 1;
    const char *type = token_is(bracket, "(") ? take_type(translator, &next) : NULL;
    return type && token_is(next, ")") ? type : NULL;
}

static const Token *operand_end(const Translator *translator, Tokens rest) {
    const Token *next = rest.start;
    while (next < rest.end && (token_among(next, "+ - ! ~ ++ --") || cast_type(translator, next)))
        next = token_after(next);
    if (next < rest.end)
        next = token_after(next);
    while (next < rest.end && token_among(next, "( [ . ++ --"))
        next = token_after(next) + token_is(next, ".");
    return MIN(next, rest.end);
}

static const Token *put_cast(Translator *translator, Tokens rest) {
    const Token *first = rest.start;
    const char *type = cast_type(translator, first);
    if (type) {
        const Token *end = operand_end(translator, (Tokens){token_after(first), rest.end});
        put_call(translator, first, type, (Tokens){token_after(first), end});
        return end;
    }
    if (!token_among(first, "static_cast as_type array texture2d") || !token_is(first + 1, "<"))
        return NULL;
    const Token *next = first + 2;
    type = take_type(translator, &next);
    if (!type || !token_among(first, "static_cast as_type") || !token_is(next, ">") ||
        !token_is(next + 1, "(")) {
        refuse(translator, first, "this template");
        return rest.end;
    }
    g_autofree char *function = g_strconcat(token_is(first, "as_type") ? "trc_as_" : "", type, NULL);
    put_call(translator, first, function, token_inside(next + 1));
    return token_after(next + 1);
}

// Every loop asks trc_turn whether it may go on.
static const Token *put_control(Translator *translator, Tokens rest) {
    const Token *word = rest.start;
    if (!token_among(word, "if while for"))
        return NULL;
    if (!token_is(word + 1, "(")) {
        refuse(translator, word, "this statement");
        return rest.end;
    }
    if (token_is(word, "for")) {
        const Tokens head = token_inside(word + 1);
        if (tokens_find(head, ";") == head.end && tokens_find(head, ":") < head.end)
            refuse(translator, word, "a loop over a range");
        put_call(translator, word, "for", head);
        put(translator, word, "if (!trc_turn(%d)) break; else ", word->line);
    } else {
        put(translator, word, " %s (", word->text);
        if (token_is(word, "while"))
            put(translator, word, "trc_turn(%d) &&", word->line);
        put_call(translator, word, "bool", token_inside(word + 1));
        put(translator, word, ") ");
    }
    return token_after(word + 1);
}

// `precise` reaches back to all that a value is made from.
static const Token *put_return(Translator *translator, Tokens rest) {
    const Token *word = rest.start;
    if (!token_is(word, "return") || !translator->result)
        return NULL;
    const Token *end = tokens_find(rest, ";");
    if (g_str_equal(translator->result, "void") || end == rest.end) {
        put(translator, word, " return ");
        return word + 1;
    }
    put(translator, word, "{ %s %s trc_result =", translator->is_exact ? "precise" : "TRC_SOUND_PRECISE",
        translator->result);
    put_converted(translator, translator->result, (Tokens){word + 1, end});
    put(translator, end, "; return trc_result; }");
    return end + 1;
}

static const Token *put_assignment(Translator *translator, Tokens rest) {
    const Token *name = rest.start;
    if (!translator->result || !token_is(name + 1, "="))
        return NULL;
    const bool is_field = token_is(name - 1, ".");
    const char *type = g_hash_table_lookup(is_field ? translator->fields : translator->variables, name->text);
    if (!type || !*type || (is_field && may_be_swizzle(name->text)))
        return NULL;
    const Token *end = tokens_find(rest, "; ,");
    if (tokens_find((Tokens){name, end}, ":") < tokens_find((Tokens){name, end}, "?"))
        return NULL;
    put_name(translator, name);
    put(translator, name, "=");
    put_converted(translator, type, (Tokens){name + 2, end});
    return end;
}

// GLSL compares vectors only by functions, and these three are where Metal's comparisons of them go.
static const Token *put_mask(Translator *translator, Tokens rest) {
    static const char *const FUNCTIONS[][2] = {{"<", "less"},      {"<=", "at_most"}, {">", "more"},
                                               {">=", "at_least"}, {"==", "same"},    {"!=", "other"}};
    const Token *name = rest.start;
    if (!token_among(name, "any all select") || !token_is(name + 1, "("))
        return NULL;
    Tokens mask = token_inside(name + 1);
    for (const Token *comma; (comma = tokens_find(mask, ",")) < mask.end;)
        mask.start = comma + 1;
    const Token *sign = tokens_find(mask, "< <= > >= == !=");
    if (sign == mask.end || tokens_find(mask, "&& || ? & | ^ static_cast as_type") < mask.end)
        return NULL;
    put_name(translator, name);
    put(translator, name, "(");
    put_tokens(translator, (Tokens){name + 2, mask.start});
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++)
        if (token_is(sign, FUNCTIONS[i][0]))
            put(translator, sign, "trc_%s(", FUNCTIONS[i][1]);
    put_tokens(translator, (Tokens){mask.start, sign});
    put(translator, sign, ", ");
    put_tokens(translator, (Tokens){sign + 1, mask.end});
    put(translator, mask.end, ")) ");
    return mask.end + 1;
}

static bool is_truth(const Translator *translator, Tokens tokens) {
    if (tokens.end - tokens.start == 1)
        return g_strcmp0(g_hash_table_lookup(translator->variables, tokens.start->text), "bool") == 0;
    return tokens_find(tokens, "? , = static_cast as_type") == tokens.end &&
           tokens_find(tokens, "< <= > >= == != && ||") < tokens.end;
}

// Metal counts a truth as 0 or 1, as in `c *= x > 0` or `(x > 0) * c`.
static const Token *put_counted_truth(Translator *translator, Tokens rest) {
    const Token *first = rest.start;
    if (!translator->result)
        return NULL;
    if (token_among(first, UPDATES)) {
        const Tokens value = {first + 1, tokens_find(rest, "; ,")};
        if (!is_truth(translator, value))
            return NULL;
        put(translator, first, " %s", first->text);
        put_call(translator, first, "int", value);
        return value.end;
    }
    const Token *end = token_after(first);
    const bool is_group =
        token_is(first, "(") && (first[-1].kind != TOKEN_NAME || token_is(first - 1, "return"));
    if (!(token_among(first - 1, ARITHMETIC) || token_among(end, ARITHMETIC)) || token_is(first - 1, ".") ||
        !is_truth(translator, is_group ? token_inside(first) : (Tokens){first, first + 1}))
        return NULL;
    put(translator, first, " int(");
    if (is_group)
        put_tokens(translator, token_inside(first));
    else
        put_name(translator, first);
    put(translator, end - 1, ") ");
    return end;
}

// What stands before a `?` may be a number.
static const Token *put_condition(Translator *translator, Tokens rest) {
    const Token *first = rest.start;
    if (!translator->result || !(token_among(first - 1, "( , = return") || token_among(first - 1, UPDATES)))
        return NULL;
    const Token *mark = tokens_find(rest, "? ; , : = += -= *= /= %= &= |= ^= <<= >>=");
    if (mark == first || mark == rest.end || !token_is(mark, "?"))
        return NULL;
    put_call(translator, first, "bool", (Tokens){first, mark});
    return mark;
}

// A driver need not keep an index within its buffer.
static const Token *put_table_row(Translator *translator, Tokens rest) {
    const Token *name = rest.start;
    const int rows = GPOINTER_TO_INT(g_hash_table_lookup(translator->tables, name->text));
    if (!rows || !token_is(name + 1, "[") || token_is(name - 1, ".") ||
        g_hash_table_contains(translator->variables, name->text))
        return NULL;
    put_name(translator, name);
    put(translator, name, "[min(");
    put_call(translator, name, "uint", token_inside(name + 1));
    put(translator, name, ", %du)]", rows - 1);
    return token_after(name + 1);
}

static void put_number(Translator *translator, const Token *token) {
    Value value;
    const int length = (int)strlen(token->text);
    const char last = g_ascii_tolower(token->text[length - 1]);
    if (!number_value(token, &value))
        refuse(translator, token, "this form of number");
    else if (value.is_whole)
        put(translator, token, " %s%s ", token->text, last != 'u' && value.at[0] > G_MAXINT32 ? "u" : "");
    else
        put(translator, token, " %.*s ", length - (last == 'h'), token->text);
}

static const Token *put_plain(Translator *translator, Tokens rest) {
    const Token *token = rest.start;
    if (skip_attributes(token) != token)
        return skip_attributes(token);
    if (token_among(token, UNCOVERED) || g_ascii_iscntrl(*token->text)) {
        g_autofree char *quoted = g_strdup_printf("'%s'", token->text);
        refuse(translator, token, quoted);
    } else if (token->reach) {
        put(translator, token, "%s", token->text);
        put_tokens(translator, token_inside(token));
        put(translator, token + token->reach, "%s", token[token->reach].text);
    } else if (token->kind == TOKEN_NUMBER) {
        put_number(translator, token);
    } else if (token->kind == TOKEN_SIGN || token_among(token, KEPT_WORDS)) {
        put(translator, token, " %s ", token->text);
    } else if (translator->is_exact && token_is(token, "dot") && token_is(token + 1, "(")) {
        put(translator, token, " trc_exact_dot");
    } else if (token_is(token, "constexpr")) {
        put(translator, token, " const ");
    } else if (!token_among(token, "thread constant")) {
        put_name(translator, token);
    }
    return token_after(token);
}

void put_tokens(Translator *translator, Tokens tokens) {
    static const Token *(*const KINDS[])(Translator *, Tokens) = {
        put_condition, put_counted_truth, put_typed, put_cast,      put_control,
        put_return,    put_assignment,    put_mask,  put_table_row, put_plain};
    if (++translator->depth > MOST_DEPTH)
        refuse(translator, tokens.start, "an expression that nests so deeply");
    while (tokens.start < tokens.end && !translator->failed) {
        const Token *next = NULL;
        for (size_t i = 0; !next; i++)
            next = KINDS[i](translator, tokens);
        tokens.start = next;
    }
    translator->depth--;
}
