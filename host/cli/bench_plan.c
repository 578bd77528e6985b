#include "cli/bench_plan.h"

#include "cli/console.h"

enum { MOST_CASES = 10000 };

// The items of each axis. One that is empty keeps its default.
typedef struct Lists {
    char **methods, **sizes, **waves, **grids, **samples;
} Lists;

typedef struct Planner {
    Plan *plan;
    GHashTable *names; // of the cases so far
    const Lists *lists;
    trc_error *error;
} Planner;

static void lists_clear(Lists *lists) {
    char **all[] = {lists->methods, lists->sizes, lists->waves, lists->grids, lists->samples};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_strfreev(all[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lists, lists_clear)

// An empty list still has one turn, whose item is NULL.
#define FOR_ITEMS(item, list) for (char **item = (list); item == (list) || (item[-1] && *item); item++)

// `value` NULL leaves the scene as it is. The plan owns the copy.
static const trc_scene *vary(const Planner *planner, const trc_scene *scene, const char *key,
                             const char *value) {
    trc_scene *copy = trc_scene_copy(scene);
    g_ptr_array_add(planner->plan->scenes, copy);
    return !value || trc_scene_set(copy, key, value, planner->error) ? copy : NULL;
}

static bool add_case(const Planner *planner, BenchCase bench_case) {
    Plan *plan = planner->plan;
    if (!bench_case.scene || !trc_frame_check(bench_case.scene, &bench_case.frame, planner->error))
        return false;
    if (g_hash_table_add(planner->names, g_strdup(case_describe(&plan->device, &bench_case).name)))
        g_array_append_val(plan->cases, bench_case);
    return true;
}

static bool add_family(const Planner *planner, BenchCase family) {
    FOR_ITEMS(method, planner->lists->methods) {
        if (*method && !trc_method_parse(*method, &family.frame.method, planner->error)) {
            return false;
        }
        FOR_ITEMS(grid, planner->lists->grids) {
            BenchCase member = family;
            if (method_has_grid(family.frame.method))
                member.scene = vary(planner, family.scene, "grid", *grid);
            if (!add_case(planner, member))
                return false;
        }
    }
    return true;
}

static bool add_product(const Planner *planner, const trc_scene *scene, const Workload *workload) {
    trc_error *error = planner->error;
    FOR_ITEMS(waves, planner->lists->waves) {
        BenchCase family = {vary(planner, scene, "waves", *waves), trc_frame_defaults(),
                            .workload = workload};
        trc_frame *frame = &family.frame;
        FOR_ITEMS(size, planner->lists->sizes)
        FOR_ITEMS(samples, planner->lists->samples)
        if (!family.scene || (*size && !parse_size(*size, &frame->width, &frame->height, error)) ||
            (*samples && !parse_integer("samples", *samples, 1, TRC_MAX_SAMPLES, &frame->samples, error)) ||
            !add_family(planner, family))
            return false;
    }
    return true;
}

static char **split(const char *list) {
    return g_strsplit(list ? list : "", ",", -1);
}

static bool add_row(Planner planner, const SuiteRow *row, const char *name) {
    const Axes *axes = &row->axes;
    g_auto(Lists) lists = {split(axes->methods), split(axes->sizes), split(axes->waves), split(axes->grids),
                           split(axes->samples)};
    g_autoptr(trc_scene) scene =
        row->yaml ? trc_scene_from_yaml(name, row->yaml, planner.error) : trc_scene_open(name, planner.error);
    planner.lists = &lists;
    return scene && add_product(&planner, scene, row->workload);
}

static bool keep_methods(Plan *plan, char **names, trc_error *error) {
    bool kept[TRC_METHOD_COUNT] = {false};
    for (char **name = names; *name; name++) {
        trc_method method = TRC_METHOD_MARCH;
        if (!trc_method_parse(*name, &method, error))
            return false;
        kept[method] = true;
    }
    for (guint i = plan->cases->len; *names && i-- > 0;) {
        const BenchCase *bench_case = &g_array_index(plan->cases, BenchCase, i);
        if (!workload_of(bench_case)->draws || !kept[bench_case->frame.method])
            g_array_remove_index(plan->cases, i);
    }
    return plan->cases->len > 0 || plan->is_second_api ||
           trc_fail(error, TRC_ERROR_INPUT, "suite %s has no case by that --method; leave out --suite",
                    plan->suite->name);
}

static bool lacks_program(const Arguments *arguments, const Workload *workload) {
    if (!workload || !workload->program)
        return false;
    g_autofree char *path = g_find_program_in_path(workload->program);
    if (!path)
        remark(arguments, "leaving out %s, which needs %s", workload->name, workload->program);
    return !path;
}

static bool add_suite(Planner planner, const Arguments *arguments) {
    const Suite *suite = planner.plan->suite;
    for (const SuiteRow *row = suite->rows; row < suite->rows + suite->row_count; row++) {
        if (lacks_program(arguments, row->workload))
            continue;
        if (row->scene && !add_row(planner, row, row->scene))
            return false;
        for (size_t i = 0; !row->scene && trc_scene_builtin(i); i++)
            if (!add_row(planner, row, trc_scene_builtin(i)))
                return false;
    }
    g_auto(GStrv) methods = option_list(arguments, "method", NULL, planner.error);
    return methods && keep_methods(planner.plan, methods, planner.error);
}

static bool read_lists(const Arguments *arguments, Lists *lists, trc_error *error) {
    const char *methods = option_given(arguments, "grid") ? "march,raster,grid" : NULL;
    if (option_given(arguments, "shader"))
        methods = "march,raster";
    const char *names[] = {"method", "size", "waves", "grid", "samples"};
    char ***axes[] = {&lists->methods, &lists->sizes, &lists->waves, &lists->grids, &lists->samples};
    double product = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(axes); i++) {
        *axes[i] = option_list(arguments, names[i], i == 0 ? methods : NULL, error);
        if (!*axes[i])
            return false;
        product *= MAX(g_strv_length(*axes[i]), 1);
    }
    return product <= MOST_CASES ||
           trc_fail(error, TRC_ERROR_INPUT, "the lists make %.0f cases, and the limit is %d; shorten them",
                    product, MOST_CASES);
}

static bool add_options(Planner planner, const Arguments *arguments) {
    g_auto(Lists) lists = {0};
    const char *source = operand(arguments, 0);
    g_autoptr(trc_scene) scene = arguments_scene(arguments, source ? source : "ocean", planner.error);
    planner.lists = &lists;
    if (!scene || !read_lists(arguments, &lists, planner.error) || !add_product(&planner, scene, NULL))
        return false;
    bool grids_used = !*lists.grids, shader_used = !trc_scene_shader_name(scene);
    for (guint i = 0; i < planner.plan->cases->len; i++) {
        const trc_method method = g_array_index(planner.plan->cases, BenchCase, i).frame.method;
        grids_used |= method_has_grid(method);
        shader_used |= method == TRC_METHOD_RASTER;
    }
    if (!shader_used)
        return trc_fail(planner.error, TRC_ERROR_INPUT, "only raster draws a shader; add it to --method");
    return grids_used || trc_fail(planner.error, TRC_ERROR_INPUT,
                                  "--grid changes only raster and grid; add one to --method");
}

bool refuse_beside(const Arguments *arguments, const char *other, const char *const *names,
                   trc_error *error) {
    for (; *names; names++)
        if (option_given(arguments, *names))
            return trc_fail(error, TRC_ERROR_INPUT, "--%s does not go with --%s; leave one out", *names,
                            other);
    return true;
}

// With nothing to say what to time, a suite that fits the device.
static bool choose_suite(Plan *plan, const Arguments *arguments, trc_error *error) {
    static const char *const AXES[] = {"set", "seed", "size", "waves", "grid", "samples", "shader", NULL};
    const char *name = option_text(arguments, "suite");
    if (operand(arguments, 0))
        return !name ||
               trc_fail(error, TRC_ERROR_INPUT, "a suite has its own scenes; leave out %s or --suite",
                        operand(arguments, 0));
    if (!refuse_beside(arguments, "suite", AXES, name ? error : NULL) ||
        (!name && option_given(arguments, "method")))
        return !name;
    const char *usual = plan->device.is_gpu ? "standard" : "quick";
    plan->suite = suite_find(name ? name : usual, error);
    return plan->suite != NULL;
}

static bool choose_effort(Plan *plan, const Arguments *arguments, trc_error *error) {
    Effort *effort = &plan->effort;
    *effort = plan->suite ? plan->suite->effort : effort_defaults();
    const double most_to_least = effort->max_seconds / effort->min_seconds;
    if (!option_number(arguments, "min-time", 0.001, 60, &effort->min_seconds, error))
        return false;
    effort->max_seconds = most_to_least * effort->min_seconds;
    return true;
}

static void free_scene(void *scene) {
    trc_scene_free(scene);
}

static void plan_clear(void *plan) {
    g_array_unref(((Plan *)plan)->cases);
    g_ptr_array_unref(((Plan *)plan)->scenes);
}

// Puts `start` at `index` and gives it its cases, unless its device has a plan already.
static bool add_plan(GArray *plans, guint index, Plan start, const Arguments *arguments, trc_error *error) {
    for (guint i = 0; i < plans->len; i++)
        if (g_str_equal(g_array_index(plans, Plan, i).device.id, start.device.id))
            return true;
    start.cases = g_array_new(FALSE, FALSE, sizeof(BenchCase));
    start.scenes = g_ptr_array_new_with_free_func(free_scene);
    g_array_insert_val(plans, index, start);
    Plan *plan = &g_array_index(plans, Plan, index);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Planner planner = {.plan = plan, .names = names, .error = error};
    const bool added = (plan->suite || choose_suite(plan, arguments, error)) &&
                       choose_effort(plan, arguments, error) &&
                       (plan->suite ? add_suite : add_options)(planner, arguments);
    if (plan->cases->len == 0)
        g_array_remove_index(plans, index);
    return added;
}

// Follows the plan at `index` with its suite's cases for OpenCL, if that is not its own API.
static bool add_opencl_plan(GArray *plans, guint index, const Arguments *arguments, trc_error *error) {
    const Plan lead = g_array_index(plans, Plan, index);
    if (!lead.suite || !lead.suite->by_opencl || !g_str_equal(lead.device.api, "cuda"))
        return true;
    g_autoptr(trc_device_list) all = trc_devices_find(NULL, error);
    if (!all)
        return false;
    for (const trc_device_info *other = all->devices; other < all->devices + all->count; other++)
        if (other->physical == lead.device.physical && g_str_equal(other->api, "opencl"))
            return add_plan(plans, index + 1,
                            (Plan){*other, .suite = lead.suite->by_opencl, .is_second_api = true}, arguments,
                            error);
    remark(arguments, "leaving out the cases by OpenCL, which does not offer %s", lead.device.id);
    return true;
}

GArray *bench_plans(const Arguments *arguments, trc_error *error) {
    g_autoptr(GArray) plans = g_array_new(FALSE, FALSE, sizeof(Plan));
    g_array_set_clear_func(plans, plan_clear);
    g_auto(GStrv) selectors = option_list(arguments, "device", "all", error);
    if (!selectors)
        return NULL;
    for (char **selector = selectors; *selector; selector++) {
        g_autoptr(trc_device_list) found = trc_devices_find(*selector, error);
        if (!found)
            return NULL;
        for (size_t i = 0; i < found->count; i++)
            if (!add_plan(plans, plans->len, (Plan){.device = found->devices[i]}, arguments, error))
                return NULL;
    }
    for (guint i = plans->len; i-- > 0;)
        if (!add_opencl_plan(plans, i, arguments, error))
            return NULL;
    return g_steal_pointer(&plans);
}
