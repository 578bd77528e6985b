// A command line, with a word on each line. It is read as far as the scene and the frame or film, but not
// run.
#include "fuzz.h"

#include "cli/film_options.h"

#define COMMAND(name) extern const Command name##_command;
#include "cli/commands.h"
#undef COMMAND

#define COMMAND(name) &name##_command,
static const Command *const COMMANDS[] = {
#include "cli/commands.h"
};

static bool read_lists(const Arguments *arguments, trc_error *error) {
    g_auto(GStrv) sizes = option_list(arguments, "size", NULL, error);
    int width = 0, height = 0;
    for (char **size = sizes; size && *size; size++)
        if (!parse_size(*size, &width, &height, error))
            return false;
    return sizes != NULL;
}

static bool read_line(const Command *command, char **words, trc_error *error) {
    g_autoptr(Arguments) arguments = arguments_parse(command, words, error);
    if (!arguments || !read_lists(arguments, error))
        return false;
    g_autoptr(trc_scene) scene = arguments_scene(arguments, "ocean", error);
    if (!scene)
        return false;
    fuzz_check_scene(trc_scene_copy(scene));
    trc_film film;
    if (command == &film_command || command == &sound_command)
        return arguments_film(arguments, scene, command == &film_command, &film, error);
    trc_frame frame = trc_frame_defaults();
    return arguments_frame(arguments, &frame, error) && trc_frame_check(scene, &frame, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *line = g_strndup((const char *)data, size);
    g_auto(GStrv) words = g_strsplit(g_strchomp(line), "\n", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        trc_error error = {0};
        if (!g_strcmp0(words[0], COMMANDS[i]->name) && !read_line(COMMANDS[i], words + 1, &error))
            fuzz_check_refusal(&error);
    }
    return 0;
}
