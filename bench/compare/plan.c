// From compare's command line to its panels.
#include "bench/compare/panel.h"
#include "bench/compare/settings.h"
#include "bench/run/case.h"

enum { MAX_PANELS = 48, GRID_STEP = 4 };

static void panel_free(void *data) {
    Panel *panel = data;
    trc_png_close(panel->png);
    g_free(panel->label);
    g_free(panel->note);
    g_free(panel->rgba);
    g_free(panel->map);
    g_free(panel);
}

void comparison_clear(Comparison *comparison) {
    trc_scene_free(comparison->scene);
    g_clear_pointer(&comparison->panels, g_ptr_array_unref);
    g_clear_pointer(&comparison->left_out, g_ptr_array_unref);
}

static void add_panel(Comparison *comparison, Panel panel) {
    g_ptr_array_add(comparison->panels, g_memdup2(&panel, sizeof panel));
}

// Of int: a set, in the order given.
static void add_once(GArray *set, int value) {
    for (guint i = 0; i < set->len; i++)
        if (g_array_index(set, int, i) == value)
            return;
    g_array_append_val(set, value);
}

static bool list_methods(const Arguments *arguments, GArray *methods, trc_error *error) {
    g_auto(GStrv) names = option_list(arguments, "methods", NULL, error);
    if (!names)
        return false;
    add_once(methods, TRC_METHOD_MARCH);
    for (int i = 0; !*names && i < TRC_METHOD_COUNT; i++)
        if (!g_str_equal(trc_method_name((trc_method)i), "path"))
            add_once(methods, i);
    for (char **name = names; *name; name++) {
        trc_method method;
        if (!trc_method_parse(*name, &method, error))
            return false;
        add_once(methods, (int)method);
    }
    return true;
}

static bool list_grids(const Arguments *arguments, const trc_scene *scene, GArray *grids, trc_error *error) {
    g_auto(GStrv) texts = option_list(arguments, "grid", NULL, error);
    double own = 0;
    if (!texts || !trc_scene_get_numbers(scene, "grid", &own, 1, error))
        return false;
    const int usual[] = {MAX((int)own / GRID_STEP, 1), (int)own, MIN((int)own * GRID_STEP, TRC_MAX_GRID)};
    for (size_t i = 0; !*texts && i < G_N_ELEMENTS(usual); i++)
        add_once(grids, usual[i]);
    for (char **text = texts; *text; text++) {
        int grid = 0;
        if (!parse_integer("grid", *text, 1, TRC_MAX_GRID, &grid, error))
            return false;
        add_once(grids, grid);
    }
    return true;
}

static void add_grids(Comparison *comparison, trc_method method, const GArray *grids) {
    const char *shader = method == TRC_METHOD_RASTER ? trc_scene_shader_name(comparison->scene) : NULL;
    g_autoptr(GArray) all = g_array_copy((GArray *)grids);
    int fine = shader ? shader_fine_grid(&comparison->frame) : 0;
    if (fine)
        add_once(all, fine);
    for (guint i = 0; i < all->len; i++) {
        int grid = g_array_index(all, int, i);
        add_panel(comparison,
                  (Panel){.label = g_strdup_printf("%s %d", shader ? shader : trc_method_name(method), grid),
                          .method = method,
                          .grid = grid});
        if (grid == fine)
            comparison->fine = comparison->panels->pdata[comparison->panels->len - 1];
    }
}

static bool plan_methods(Comparison *comparison, const Arguments *arguments, trc_error *error) {
    g_autoptr(GArray) methods = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) grids = g_array_new(FALSE, FALSE, sizeof(int));
    if (!list_methods(arguments, methods, error) || !list_grids(arguments, comparison->scene, grids, error))
        return false;
    if (trc_scene_shader_name(comparison->scene)) {
        if (!trc_can_draw_shaders(error))
            return false;
        add_once(methods, TRC_METHOD_RASTER);
    }
    bool uses_grids = false;
    for (guint i = 0; i < methods->len; i++) {
        trc_method method = (trc_method)g_array_index(methods, int, i);
        const char *name = trc_method_name(method);
        uses_grids |= method_has_grid(method);
        if (!method_has_grid(method))
            add_panel(comparison, (Panel){.label = g_strdup(name), .method = method});
        else
            add_grids(comparison, method, grids);
    }
    return uses_grids || !option_given(arguments, "grid") ||
           trc_fail(error, TRC_ERROR_INPUT,
                    "none of these methods has a grid; leave out --grid, or add "
                    "raster or grid to --methods");
}

// Without --size, the frame takes the size of the first image.
static bool plan_images(Comparison *comparison, const Arguments *arguments, trc_error *error) {
    trc_frame *frame = &comparison->frame;
    bool has_size = option_given(arguments, "size");
    for (const char *const *path = option_repeats(arguments, "with"); *path; path++, has_size = true) {
        trc_png *png = trc_png_open(*path, error);
        if (!png)
            return false;
        add_panel(comparison, (Panel){.label = g_utf8_make_valid(*path, -1), .path = *path, .png = png});
        Size size = png_size(png);
        if (has_size && (size.width != frame->width || size.height != frame->height))
            return trc_fail(error, TRC_ERROR_INPUT,
                            "%s is %dx%d but the frame is %dx%d; give images of one size, and no --size",
                            *path, size.width, size.height, frame->width, frame->height);
        frame->width = size.width;
        frame->height = size.height;
    }
    return true;
}

// An image of another moment or sea would otherwise pass for a poor method.
static char *note_on_image(const Comparison *comparison, const char *path) {
    g_autoptr(json_t) recorded = recorded_settings(path);
    g_autoptr(json_t) here = frame_settings(comparison->scene, &comparison->frame);
    g_autoptr(json_t) differing = recorded ? differing_settings(recorded, here) : NULL;
    GString *note = g_string_new(NULL);
    const char *key;
    json_t *pair;
    json_object_foreach (differing, key, pair) {
        g_string_append_printf(note, "%s%s %s (here %s)", note->len ? ", " : "It was drawn with ", key,
                               json_string_value(json_array_get(pair, 0)),
                               json_string_value(json_array_get(pair, 1)));
    }
    return g_string_free(note, note->len == 0);
}

static bool check_panels(const Comparison *comparison, trc_error *error) {
    if (comparison->panels->len < 2)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "march has nothing to be compared with; add another method, or --with IMAGE");
    if (comparison->panels->len > MAX_PANELS)
        return trc_fail(error, TRC_ERROR_INPUT, "that makes %u panels, and %d is the most; give fewer grids",
                        comparison->panels->len, MAX_PANELS);
    trc_frame frame = comparison->frame;
    for (guint i = 0; i < (comparison->chose_methods ? comparison->panels->len : 1); i++) {
        frame.method = ((const Panel *)comparison->panels->pdata[i])->method;
        if (!trc_frame_check(comparison->scene, &frame, error))
            return false;
    }
    return true;
}

bool comparison_plan(Comparison *comparison, const Arguments *arguments, trc_error *error) {
    const char *source = operand(arguments, 0);
    *comparison = (Comparison){.scene = arguments_scene(arguments, source, error),
                               .chose_methods = option_given(arguments, "methods"),
                               .panels = g_ptr_array_new_with_free_func(panel_free),
                               .left_out = g_ptr_array_new_with_free_func(g_free)};
    if (!comparison->scene || !recorded_frame(source, &comparison->frame, error) ||
        !arguments_frame(arguments, &comparison->frame, error) ||
        !plan_methods(comparison, arguments, error) || !plan_images(comparison, arguments, error) ||
        !check_panels(comparison, error))
        return false;
    comparison->frame.method = TRC_METHOD_MARCH;
    comparison->chose_samples = option_given(arguments, "samples");
    for (guint i = 0; i < comparison->panels->len; i++) {
        Panel *panel = comparison->panels->pdata[i];
        if (panel->path)
            panel->note = note_on_image(comparison, panel->path);
    }
    return true;
}
