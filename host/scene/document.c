#include "scene/document.h"

#include "failure.h"

#include <string.h>
#include <yaml.h>

// libyaml's loader takes quadratic time in nesting and in anchors, so they are counted before it runs.
// MAX_EXPANDED bounds the work that aliases can multiply: nodes visited, plus bytes of text copied.
enum { MAX_NESTING = 16, MAX_ANCHORS = 256, MAX_EXPANDED = 2 * MAX_SCENE_BYTES };

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_document_t, yaml_document_delete)

typedef struct Reader {
    const char *origin, *text;
    size_t size;
    trc_error *error;
    yaml_document_t *document;
    GArray *entries;
    size_t expanded;
    size_t wave; // as in Entry
} Reader;

bool fail_at(trc_error *error, const char *origin, size_t line) {
    return error && trc_fail(error, error->status, "%s:%zu: %s", origin, line, error->message);
}

static bool refuse(const Reader *reader, yaml_mark_t mark, const char *reason) {
    trc_fail(reader->error, TRC_ERROR_INPUT, "%s", reason);
    return fail_at(reader->error, reader->origin, mark.line + 1);
}

static const char *syntax_mend(const Reader *reader, const yaml_parser_t *parser) {
    int at = parser->buffer.pointer < parser->buffer.last ? *parser->buffer.pointer : 0;
    if (at == '\t')
        return "indent with spaces, not tabs";
    if (at == '`')
        return "remove the backticks around the text";
    if (g_strstr_len(reader->text, (gssize)reader->size, "\u00a0"))
        return "replace the file's no-break spaces with plain ones";
    return "write `key: value` lines and close each bracket and quote";
}

static bool refuse_syntax(const Reader *reader, const yaml_parser_t *parser) {
    if (parser->error == YAML_MEMORY_ERROR)
        return trc_fail(reader->error, TRC_ERROR_MEMORY, "%s: out of memory", reader->origin);
    if (parser->error == YAML_READER_ERROR)
        return trc_fail(reader->error, TRC_ERROR_INPUT,
                        "%s: not YAML text (%s at byte %zu); save it as UTF-8", reader->origin,
                        parser->problem, parser->problem_offset);
    g_autofree char *context =
        parser->context ? g_strdup_printf(" %s from line %zu", parser->context, parser->context_mark.line + 1)
                        : g_strdup("");
    trc_fail(reader->error, TRC_ERROR_INPUT, "broken YAML: %s%s; %s", parser->problem, context,
             syntax_mend(reader, parser));
    return fail_at(reader->error, reader->origin, parser->problem_mark.line + 1);
}

static void start_parser(const Reader *reader, yaml_parser_t *parser) {
    yaml_parser_initialize(parser);
    yaml_parser_set_input_string(parser, (const unsigned char *)reader->text, reader->size);
}

typedef struct Tally {
    int nesting, anchors, documents;
} Tally;

// Returns the reason to refuse the file at this event, or NULL.
static const char *tally_event(Tally *tally, const yaml_event_t *event) {
    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        tally->documents++;
        break;
    case YAML_SCALAR_EVENT:
        tally->anchors += event->data.scalar.anchor != NULL;
        if (memchr(event->data.scalar.value, '\0', event->data.scalar.length))
            return "a NUL character; remove it";
        // A closing `---` starts a document too, but one that holds nothing.
        if (tally->documents > 1 && event->data.scalar.length > 0)
            return "a second YAML document; keep one scene in a file";
        break;
    case YAML_SEQUENCE_START_EVENT:
        tally->anchors += event->data.sequence_start.anchor != NULL;
        tally->nesting++;
        break;
    case YAML_MAPPING_START_EVENT:
        tally->anchors += event->data.mapping_start.anchor != NULL;
        tally->nesting++;
        break;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        tally->nesting--;
        break;
    default:
        break;
    }
    if (tally->nesting > MAX_NESTING)
        return "nested more than 16 levels deep; a scene needs only three";
    return tally->anchors > MAX_ANCHORS ? "more than 256 anchors; write the values out" : NULL;
}

static bool check_limits(const Reader *reader) {
    g_auto(yaml_parser_t) parser = {0};
    start_parser(reader, &parser);
    Tally tally = {0};
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event))
            return refuse_syntax(reader, &parser);
        const char *reason = tally_event(&tally, &event);
        yaml_mark_t mark = event.start_mark;
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
        if (reason)
            return refuse(reader, mark, reason);
    }
    return true;
}

static const char *scalar_text(const yaml_node_t *node) {
    return (const char *)node->data.scalar.value;
}

static bool spend(Reader *reader, const yaml_node_t *node, size_t cost, int nesting) {
    reader->expanded += cost + 1;
    return (reader->expanded <= MAX_EXPANDED && nesting <= MAX_NESTING) ||
           refuse(reader, node->start_mark,
                  "aliases or nested keys expand past the limit; write the values out");
}

// NOLINTNEXTLINE(misc-no-recursion): spend() bounds the depth.
static bool join_value(Reader *reader, const yaml_node_t *node, int nesting, GString *value) {
    if (node->type == YAML_MAPPING_NODE)
        return refuse(
            reader, node->start_mark,
            "a list holds keys; give only numbers, as in [0, 6, -2], or list waves under " WAVE_LIST_KEY);
    if (node->type == YAML_SCALAR_NODE) {
        g_string_append(value, scalar_text(node));
        return spend(reader, node, node->data.scalar.length, nesting);
    }
    if (!spend(reader, node, 0, nesting))
        return false;
    const yaml_node_item_t *first = node->data.sequence.items.start;
    for (const yaml_node_item_t *item = first; item < node->data.sequence.items.top; item++) {
        g_string_append(value, item == first ? "" : ",");
        if (!join_value(reader, yaml_document_get_node(reader->document, *item), nesting + 1, value))
            return false;
    }
    return true;
}

static bool add_entry(Reader *reader, const char *key, size_t line, const yaml_node_t *node, int nesting) {
    g_autoptr(GString) value = g_string_new("");
    if (node->type != YAML_MAPPING_NODE && !join_value(reader, node, nesting, value))
        return false;
    Entry entry = {g_ascii_strdown(key, -1), g_strdup(value->str), line, reader->wave};
    g_array_append_val(reader->entries, entry);
    return true;
}

static bool add_mapping(Reader *reader, const yaml_node_t *mapping, const char *prefix, int nesting);

// The list itself becomes an entry without a value, so that a second one is noticed.
// NOLINTNEXTLINE(misc-no-recursion): spend() bounds the depth.
static bool add_waves(Reader *reader, yaml_mark_t mark, const yaml_node_t *list, int nesting) {
    static const char *const mend =
        "give " WAVE_LIST_KEY " a line for each wave, as in `- {length: 20, amplitude: 0.5}`";
    if (list->type != YAML_SEQUENCE_NODE || list->data.sequence.items.start == list->data.sequence.items.top)
        return refuse(reader, mark, mend);
    Entry entry = {g_strdup(WAVE_LIST_KEY), g_strdup(""), mark.line + 1, 0};
    g_array_append_val(reader->entries, entry);
    for (const yaml_node_item_t *item = list->data.sequence.items.start; item < list->data.sequence.items.top;
         item++) {
        const yaml_node_t *wave = yaml_document_get_node(reader->document, *item);
        if (wave->type != YAML_MAPPING_NODE || wave->data.mapping.pairs.start == wave->data.mapping.pairs.top)
            return refuse(reader, wave->start_mark, mend);
        reader->wave++;
        if (!add_mapping(reader, wave, WAVE_LIST_KEY, nesting + 1))
            return false;
    }
    reader->wave = 0;
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): spend() bounds the depth.
static bool add_value(Reader *reader, const char *key, yaml_mark_t mark, const yaml_node_t *value,
                      int nesting) {
    if (g_ascii_strcasecmp(key, WAVE_LIST_KEY) == 0)
        return add_waves(reader, mark, value, nesting + 1);
    if (value->type == YAML_MAPPING_NODE && value->data.mapping.pairs.start != value->data.mapping.pairs.top)
        return add_mapping(reader, value, key, nesting + 1);
    return add_entry(reader, key, mark.line + 1, value, nesting);
}

// NOLINTNEXTLINE(misc-no-recursion): spend() bounds the depth.
static bool add_mapping(Reader *reader, const yaml_node_t *mapping, const char *prefix, int nesting) {
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const yaml_node_t *name = yaml_document_get_node(reader->document, pair->key);
        const yaml_node_t *value = yaml_document_get_node(reader->document, pair->value);
        if (name->type != YAML_SCALAR_NODE)
            return refuse(reader, name->start_mark, "a key must be a word, as in `height: 2`");
        g_autofree char *key = g_strconcat(prefix, *prefix ? "." : "", scalar_text(name), NULL);
        if (!spend(reader, name, strlen(key), nesting) ||
            !add_value(reader, key, name->start_mark, value, nesting))
            return false;
    }
    return true;
}

static void clear_entry(void *item) {
    Entry *entry = item;
    g_free(entry->key);
    g_free(entry->value);
}

static bool add_root(Reader *reader) {
    const yaml_node_t *root = yaml_document_get_root_node(reader->document);
    if (!root || (root->type == YAML_SCALAR_NODE && root->data.scalar.length == 0))
        return trc_fail(reader->error, TRC_ERROR_INPUT, "%s: the scene is empty; start it with `base: ocean`",
                        reader->origin);
    if (root->type != YAML_MAPPING_NODE)
        return refuse(reader, root->start_mark,
                      "a scene is lines of `key: value`, with a space after the colon");
    return add_mapping(reader, root, "", 1);
}

GArray *document_read(const char *origin, const char *text, size_t size, trc_error *error) {
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, clear_entry);
    g_auto(yaml_document_t) document = {0};
    Reader reader = {origin, text, size, error, &document, entries, 0, 0};
    if (size > MAX_SCENE_BYTES) {
        trc_fail(error, TRC_ERROR_INPUT, "%s: larger than the 1 MiB that a scene file may be", origin);
        return NULL;
    }
    if (!check_limits(&reader))
        return NULL;
    g_auto(yaml_parser_t) parser = {0};
    start_parser(&reader, &parser);
    bool read = yaml_parser_load(&parser, &document) ? add_root(&reader) : refuse_syntax(&reader, &parser);
    return read ? g_steal_pointer(&entries) : NULL;
}
