#include "render/march/sweep_planner.h"

#include "render/march/sweep_needs.h"
#include "sea/sine_sum.h"

#include "kernels/shared/walk_plan.h"
#include "kernels/sweep/arc.h"
#include "kernels/util/canvas.h"

// These figures were fitted to random scenes, against the walk.
// In spacings of the rows: from a run's middle to its last column, and from one baked point to the next.
static const float RUN_REACH = 0.75f, POINT_SPACING = 1.3f;
// Over this softness a row may fold. Tiles are then walked where one crosses at under this share of its
// rate in a calm.
static const float SAFE_SOFTNESS = 0.9f, LEAST_STIFFNESS = 0.3f;
// A second stretch costs so much that this many times its rows are squeezed into the first.
static const float SQUEEZE = 1.125f;
// Lanes take rows and points in batches, and idle ones may as well make them closer.
enum { ROW_BATCH = 32, POINT_BATCH = 32 };
// Foam and edges are finer than a sea of one or two long waves, and so few rows cost next to nothing.
static const float FEWEST_ROWS = 128.0f;
enum { MOST_ROWS = 1 << 14, MOST_BAKED_POINTS = 1 << 21 };

// Near their centre arcs are straightened, so the outer columns cross them at a slant. This is its secant.
static float slant_at(const SweepView *view, Rows rows, float ahead) {
    float flat = rows.flattening * view->upright.level, depth = calm_depth(view->upright, ahead);
    float sine = view->sine * flat * flat / (depth * depth + flat * flat + 1e-12f);
    return 1.0f / sqrtf(1.0f - sine * sine);
}

static void shape_arcs(const SweepView *view, Needs *needs, Rows *rows) {
    rows->edge = view->upright_edge;
    rows->sway = view->bounds.reach * view->secant + view->bounds.crest * view->lean;
    rows->flattening = MAX(rows->sway / view->secant, 4.0f * needs->at[0].spacing);
    for (Need *need = needs->at; need < needs->at + needs->count; need++)
        need->spacing /= slant_at(view, *rows, need->ahead);
}

// Says which tiles go to the walk untried, and has the rest watched for folds if any may go.
static void leave_tiles(const SweepView *view, const ViewPlanes *planes, Canvas canvas, int tile_columns,
                        SweepPlan *plan) {
    int outside = (int)ceilf((screen_edge(canvas) - view->edge) / canvas.pitch);
    plan->left = tile_columns * groups_for(outside, tile_columns);
    plan->right = outside > 0 ? (canvas.width - outside) / tile_columns * tile_columns : canvas.width;
    float slant = slant_at(view, plan->rows, view->first + view->bounds.reach);
    if (outside > 0 || most_softness(planes, NEVER_DEVIATIONS) * slant > SAFE_SOFTNESS) {
        plan->least_stiffness = LEAST_STIFFNESS;
        plan->left = MAX(plan->left, last_stiff_column(view, canvas, 0));
        plan->right = MIN(plan->right, last_stiff_column(view, canvas, canvas.width));
    }
}

static float count_points(const SweepView *view, const Needs *needs, Rows rows) {
    float spans = 1.0f;
    for (const Need *need = needs->at; need < needs->at + needs->count; need++) {
        Arc arc = arc_at(rows, view->upright, view->last > 0.0f ? need->ahead : -need->ahead);
        spans = MAX(spans, 2.0f * arc_reach(rows, view->upright, arc) / (POINT_SPACING * need->spacing));
    }
    return POINT_BATCH * ceilf((spans + ROW_TAPS - 1) / POINT_BATCH);
}

// How many spans of rows with this knee meet all needs.
static float spans_with(const SweepView *view, const Needs *needs, float knee) {
    float growth_squared = MOST_GROWTH * MOST_GROWTH;
    for (const Need *need = needs->at; need < needs->at + needs->count; need++)
        growth_squared =
            MIN(growth_squared, need->spacing * need->spacing / (knee * knee + need->ahead * need->ahead));
    return (asinhf(view->last / knee) - asinhf(view->first / knee)) / sqrtf(growth_squared);
}

// The spans fall and then rise with the knee, so bisecting their slope finds the best. Returns the rows.
static float fit_rows(const SweepView *view, const Needs *needs, int stretch_rows, Rows *rows) {
    float low = log2f(MAX(needs->at[0].spacing, FLT_MIN)),
          high = log2f(4.0f * needs->at[needs->count - 1].ahead);
    for (low = MIN(low, high); high - low > 0.25f;) {
        float middle = 0.5f * (low + high);
        if (spans_with(view, needs, exp2f(middle - 0.05f)) <= spans_with(view, needs, exp2f(middle + 0.05f)))
            high = middle;
        else
            low = middle;
    }
    rows->knee = exp2f(0.5f * (low + high));
    float guards = ROWS_BEFORE + ROWS_ONWARD - 1;
    float least = MAX(spans_with(view, needs, rows->knee) + guards, FEWEST_ROWS);
    float count = least > (float)stretch_rows && least < SQUEEZE * (float)stretch_rows
                      ? (float)stretch_rows
                      : ROW_BATCH * ceilf(least / ROW_BATCH);
    float first = asinhf(view->first / rows->knee) / LN_2;
    rows->step = (asinhf(view->last / rows->knee) / LN_2 - first) / (count - guards);
    rows->first = first - ROWS_BEFORE * rows->step;
    return count;
}

static int longest_run(const SweepView *view, const Needs *needs, float pitch, int columns) {
    float reach = VAST; // on the screen
    for (const Need *need = needs->at; need < needs->at + needs->count; need++) {
        float depth = need->ahead * view->upright.level + (view->camera.height + view->bounds.crest) /
                                                              view->upright.width * fabsf(view->upright.rise);
        reach = MIN(reach, RUN_REACH * need->run_share * need->spacing / (depth + 1e-6f));
    }
    int run = columns;
    while (run > 1 && 0.5f * pitch * (float)(run - 1) > reach)
        run /= 2;
    return run;
}

// Costs are in waves summed. A walk's longest rays hold up a small frame, which counts against it.
static bool is_sooner(const SeaState *sea, SweepPlan plan, int width, int wet_rows) {
    const float evaluation = (float)sea_cost(sea) + 4.0f, knot = 6.0f, for_crossing = 4.0f, for_ray = 10.0f;
    float along_row =
        sea_has_table(sea) ? (float)plan.rows.points : for_crossing * (float)width / (float)plan.run;
    return (float)plan.rows.count * (along_row * evaluation + knot * (float)width) <
           for_ray * evaluation * (float)width * (float)wet_rows;
}

// False if they would be too many.
static bool lay_rows(const SweepView *view, SweepShape shape, Needs *needs, Rows *rows) {
    bool is_baked = sea_has_table(view->sea);
    if (is_baked)
        shape_arcs(view, needs, rows);
    SweepView wet = *view;
    wet.first = first_on_water(view, *rows);
    float points = is_baked ? count_points(view, needs, *rows) : 0.0f,
          count = fit_rows(&wet, needs, shape.stretch_rows, rows);
    if (!(count <= MOST_ROWS && count * points <= MOST_BAKED_POINTS))
        return false;
    rows->count = (int)count;
    rows->points = (int)points;
    return true;
}

bool plan_sweep(const DrawJob *job, SweepShape shape, SweepPlan *plan) {
    const PreparedFrame *prepared = job->prepared;
    Canvas canvas = job_canvas(job);
    *plan = (SweepPlan){.run = shape.columns, .per_pitch = 1.0f / canvas.pitch, .sky = plan_sky(job)};
    int wet_rows = plan->sky.first_row - canvas.low_row;
    if (wet_rows == 0)
        return true;
    SweepView view;
    if (!sweep_view_of(&prepared->sea, prepared->camera, canvas, &view))
        return false;
    ViewPlanes planes = view_planes(&view);
    Needs needs = needs_for(prepared, &view, &planes, canvas);
    plan->run = longest_run(&view, &needs, canvas.pitch, shape.columns);
    if (!lay_rows(&view, shape, &needs, &plan->rows))
        return false;
    leave_tiles(&view, &planes, canvas, shape.columns, plan);
    plan->nadir = nadir_row(&view, plan->rows);
    plan->bands = groups_for(wet_rows, shape.map_rows);
    plan->band_rows = LEFT_BAND_ROWS * groups_for(wet_rows, LEFT_BAND_ROWS * plan->bands);
    return !may_misrank_rows(&view, plan->nadir) && is_sooner(view.sea, *plan, canvas.width, wet_rows);
}
