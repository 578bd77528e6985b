#include "shader/stages.h"

#include "failure.h"
#include "shader/spans.h"

#include <string.h>

// The first of the comment lines that lead up to the one at `offset`.
static int heading_start(const char *text, int offset) {
    int start = offset;
    for (int at = offset; at > 0;) {
        while (at > 0 && !strchr("\r\n", text[at - 1]))
            at--;
        if (!g_str_has_prefix(text + at + strspn(text + at, " \t"), "//"))
            break;
        start = at;
        at -= at > 1 && text[at - 2] == '\r' && text[at - 1] == '\n' ? 2 : 1;
    }
    return start;
}

// A lesson puts excerpts and its host's code between stages. So a stage ends before the first thing that it
// defines a second time, or that its host would have defined.
static int stage_length(const char *text) {
    g_autofree char *code = without_comments(text, false);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(seen, g_strdup("structUniforms"));
    g_autoptr(GString) head = g_string_new(NULL);
    int depth = 0, end = 0;
    for (int i = 0; code[i]; i++) {
        if (code[i] == '{' && depth == 0 && !g_hash_table_add(seen, g_strdup(head->str)))
            break;
        depth += (code[i] == '{') - (code[i] == '}');
        if (depth == 0 && strchr(";}", code[i])) {
            end = i + 1;
            g_string_truncate(head, 0);
        } else if (depth == 0 && !g_ascii_isspace(code[i])) {
            g_string_append_c(head, code[i]);
        }
    }
    return depth ? (int)strlen(text) : end + (int)strcspn(text + end, "\r\n");
}

// Of Span. A stage that only repeats the one before is not counted. Empty unless each has a corner().
static GArray *find_stages(const char *text) {
    g_autofree char *annotated = without_comments(text, true);
    g_autoptr(GArray) marks = find_all("(" DIRECTIVE("grid") ")", annotated);
    GArray *stages = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autofree char *previous = NULL;
    for (guint i = 0; marks->len > 1 && i < marks->len; i++) {
        const int start = heading_start(text, g_array_index(marks, Span, i).end);
        const int next = i + 1 < marks->len ? heading_start(text, g_array_index(marks, Span, i + 1).end)
                                            : (int)strlen(text);
        char *stage = span_text(text, (Span){start, MAX(start, next)});
        stage[stage_length(stage)] = '\0';
        if (g_strcmp0(stage, previous) != 0)
            g_array_append_vals(stages, &(Span){start, start + (int)strlen(stage)}, 1);
        g_free(previous);
        previous = stage;
        if (!find_first("\\b(corner)\\s*+\\(", stage).end)
            return g_array_set_size(stages, 0);
    }
    return stages;
}

char *stage_text(const char *name, const char *text, int stage, trc_error *error) {
    g_autoptr(GArray) stages = find_stages(text);
    const int count = MAX((int)stages->len, 1);
    if (stage < 0 || stage > count) {
        trc_fail(error, TRC_ERROR_INPUT, "%s has %d stage%s, so there is no stage %d", name, count,
                 count == 1 ? "" : "s", stage);
        return NULL;
    }
    if (stages->len == 0)
        return g_strdup(text);
    const Span span = g_array_index(stages, Span, (stage ? stage : count) - 1);
    GString *chosen = g_string_new(NULL);
    const char *ending = line_ending(text);
    for (int lines = count_breaks(text, 0, span.start); lines > 0; lines--)
        g_string_append(chosen, ending);
    g_string_append_len(chosen, text + span.start, span.end - span.start);
    return g_string_free(g_string_append(chosen, ending), FALSE);
}
