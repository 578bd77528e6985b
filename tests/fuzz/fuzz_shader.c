// A Metal shader: reading it as a scene, translating it, and giving it more waves.
#include "cleanups.h"
#include "fuzz.h"
#include "metal_table.h"
#include "shader/glsl.h"
#include "shader_scene.h"

#include <stdlib.h>

static void translate(const trc_scene *scene, int waves) {
    const trc_shader_text *shader = scene_shader_file(scene);
    trc_error error = {0};
    g_autofree char *text =
        shader_with_waves(shader, scene, (trc_shader_text_edit){.waves = waves, .keeps_lines = true}, &error);
    g_auto(Glsl) glsl = {0};
    if (!text || !glsl_translate(&glsl, shader, text, &error))
        fuzz_check_refusal(&error);
    // A loop of the compiler's must be one of ours, with its guard.
    else if (g_regex_match_simple("\\bwhile (?!\\(trc_turn\\()", glsl.text->str, G_REGEX_RAW, 0))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_write(data, size);
    trc_error error = {0};
    trc_scene *scene = scene_open_shader(FUZZ_FILE, 0, &error);
    if (!scene) {
        fuzz_check_refusal(&error);
        return 0;
    }
    translate(scene, 0);
    translate(scene, 12);
    fuzz_check_scene(scene);
    return 0;
}
