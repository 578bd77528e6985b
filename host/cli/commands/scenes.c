// trochoid scenes
#include "cli/console.h"
#include "cli/destination.h"

static bool list_scenes(FILE *stream, bool as_json, trc_error *error) {
    g_autoptr(json_t) list = json_array();
    for (size_t i = 0; trc_scene_builtin(i); i++) {
        g_autoptr(trc_scene) scene = trc_scene_open(trc_scene_builtin(i), error);
        if (!scene)
            return false;
        const char *name = trc_scene_name(scene);
        const char *description = trc_scene_description(scene);
        if (as_json)
            json_array_append_new(list, json_pack("{ss ss}", "name", name, "description", description));
        else
            fprintf(stream, "%-12s %s\n", name, description);
    }
    if (as_json)
        print_json(stream, json_incref(list));
    return true;
}

static char *describe_range(const trc_parameter *parameter) {
    if (parameter->type == TRC_PARAMETER_FILE)
        return g_strdup("FILE|none");
    if (parameter->choices)
        return g_strjoinv("|", (char **)parameter->choices);
    return g_strdup_printf("%.10g to %.10g", parameter->minimum, parameter->maximum);
}

static bool print_parameters(FILE *stream, const trc_scene *scene, trc_error *error) {
    enum { VALUE_WIDTH = 12 };
    const char *description = trc_scene_description(scene);
    fprintf(stream, "%s%s%s\n\n", trc_scene_name(scene), *description ? ": " : "", description);
    fprintf(stream, "%-16s %-*s %-24s %-8s %s\n", "KEY", VALUE_WIDTH, "VALUE", "RANGE", "UNIT", "MEANING");
    for (size_t i = 0; trc_parameter_at(i); i++) {
        const trc_parameter *parameter = trc_parameter_at(i);
        char value[TRC_VALUE_TEXT_SIZE];
        if (!trc_scene_get(scene, parameter->key, value, error))
            return false;
        g_autofree char *range = describe_range(parameter);
        fprintf(stream, "%-16s %-*s", parameter->key, VALUE_WIDTH, value);
        if (strlen(value) > VALUE_WIDTH)
            fprintf(stream, "\n%-16s %-*s", "", VALUE_WIDTH, "");
        fprintf(stream, " %-24s %-8s %s%s\n", range, parameter->unit, parameter->meaning,
                trc_scene_uses(scene, parameter) ? "" : " (no effect in this scene)");
    }
    return true;
}

static json_t *json_number(const trc_parameter *parameter, double number) {
    if (parameter->type == TRC_PARAMETER_CHOICE)
        return json_string(parameter->choices[(size_t)number]);
    return parameter->type == TRC_PARAMETER_INTEGER ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *json_parameter(const trc_scene *scene, const trc_parameter *parameter, const double *numbers) {
    g_autoptr(json_t) values = json_array();
    for (size_t i = 0; i < parameter->count; i++)
        json_array_append_new(values, json_number(parameter, numbers[i]));
    char file[TRC_VALUE_TEXT_SIZE];
    if (parameter->type == TRC_PARAMETER_FILE && trc_scene_get(scene, parameter->key, file, NULL))
        json_array_append_new(values, json_string(file));
    json_t *row =
        json_pack("{ss sO ss ss sb}", "key", parameter->key, "value",
                  parameter->count <= 1 ? json_array_get(values, 0) : values, "unit", parameter->unit,
                  "meaning", parameter->meaning, "used", trc_scene_uses(scene, parameter));
    if (parameter->choices) {
        json_t *choices = json_array();
        for (const char *const *choice = parameter->choices; *choice; choice++)
            json_array_append_new(choices, json_string(*choice));
        json_object_set_new(row, "choices", choices);
    } else if (parameter->count > 0) {
        json_object_set_new(row, "minimum", json_number(parameter, parameter->minimum));
        json_object_set_new(row, "maximum", json_number(parameter, parameter->maximum));
    }
    return row;
}

static bool print_parameters_as_json(FILE *stream, const trc_scene *scene, trc_error *error) {
    g_autoptr(json_t) rows = json_array();
    for (size_t i = 0; trc_parameter_at(i); i++) {
        const trc_parameter *parameter = trc_parameter_at(i);
        double numbers[TRC_MAX_PARAMETER_NUMBERS];
        if (!trc_scene_get_numbers(scene, parameter->key, numbers, parameter->count, error))
            return false;
        json_array_append_new(rows, json_parameter(scene, parameter, numbers));
    }
    print_json(stream, json_pack("{so so sO}", "name", json_text(trc_scene_name(scene)), "description",
                                 json_text(trc_scene_description(scene)), "parameters", rows));
    return true;
}

static bool show_scene(FILE *stream, const Arguments *arguments, const trc_scene *scene, trc_error *error) {
    if (option_given(arguments, "json"))
        return print_parameters_as_json(stream, scene, error);
    if (!option_given(arguments, "yaml"))
        return print_parameters(stream, scene, error);
    char *yaml = trc_scene_to_yaml(scene);
    fputs(yaml, stream);
    free(yaml);
    return true;
}

static bool run(const Arguments *arguments, trc_error *error) {
    static const char *const NEED_A_SCENE[] = {"set", "waves", "grid", "seed", "yaml"};
    bool has_scene = operand(arguments, 0) != NULL;
    bool json = option_given(arguments, "json");
    for (size_t i = 0; i < G_N_ELEMENTS(NEED_A_SCENE); i++)
        if (!has_scene && option_given(arguments, NEED_A_SCENE[i]))
            return trc_fail(error, TRC_ERROR_INPUT, "--%s needs a scene, as in 'trochoid scenes ocean'",
                            NEED_A_SCENE[i]);
    if (json && option_given(arguments, "yaml"))
        return trc_fail(error, TRC_ERROR_INPUT, "--yaml and --json are different formats; give one of them");
    g_autoptr(trc_scene) scene = has_scene ? arguments_scene(arguments, operand(arguments, 0), error) : NULL;
    g_auto(Destination) out = {0};
    return (scene || !has_scene) && destination_open_result(&out, arguments, error) &&
           (has_scene ? show_scene(out.stream, arguments, scene, error)
                      : list_scenes(out.stream, json, error)) &&
           destination_commit(&out, error);
}

const Command scenes_command = {
    .name = "scenes",
    .operands = "[SCENE]",
    .summary = "List the built-in scenes, or one scene's parameters",
    .details = "SCENE is a built-in name, a YAML file, or an image that trochoid wrote.",
    .max_operands = 1,
    .shared = OPTION_OUTPUT | OPTION_JSON | OPTIONS_SCENE,
    .own = (const Option[]){{.name = "yaml", .help = "Print the scene as a scene file"}, {0}},
    .run = run,
};
