#include "render/march/sweep_planner.h"

#include "render/march/sweep_view.h"
#include "sea/sine_sum.h"

#include "kernels/shared/walk_plan.h"
#include "kernels/sweep/arc.h"
#include "kernels/util/canvas.h"

// These figures were fitted to random scenes, against the walk.
// The error between rows grows with their spacing cubed times a third derivative. These products are
// allowed: for the slope, and for the height over its distance.
static const float SLOPE_ERROR = 0.16f, ELEVATION_ERROR = 0.003f;
// Radians of the shortest waves from one row to the next.
static const float MOST_ANGLE = 0.8f;
// The exact normal divides by the squeeze, and its looks have sharper glints.
static const float EXACT_NORMAL_SHARE = 0.7f;
// Rows between the eye and the nearest crest that can hide anything.
static const float NEAREST_ROWS = 8.0f;
// In spacings of the rows: from a run's middle to its last column, and from one baked point to the next.
static const float RUN_REACH = 0.75f, POINT_SPACING = 1.3f;
// A soft row swerves. Rows then close up, to no less than this share of their spacing, or this many metres.
static const float LEAST_SHARE = 0.35f, SOFT_SPACING = 0.1f;
// Rows close up, and runs shorten, under these shares of a calm's rate.
static const float FULL_SPACING_STIFFNESS = 1.0f / 1.4f, FULL_RUN_STIFFNESS = 1.0f / 2.2f,
                   LEAST_RUN_SHARE = 0.7f;
// No crest that hides anything is nearer than this many metres, or times the eye's clearance.
static const float NEAREST_CREST = 5.0f, CREST_CLEARANCES = 4.0f;
// The share of the frame that one spacing squared may cover at a corner of the water, and the fewest rows
// from an edge to its middle.
static const float CORNER_SHARE = 1e-4f, ROWS_TO_MIDDLE = 3.0f;
// Over this softness a row may fold. Tiles are then walked where one crosses at under this share of its
// rate in a calm.
static const float SAFE_SOFTNESS = 0.9f, LEAST_STIFFNESS = 0.3f;
static const float COMMON_DEVIATIONS = 2.0f, USUAL_DEVIATIONS = 3.5f;
// A second stretch costs so much that this many times its rows are squeezed into the first.
static const float SQUEEZE = 1.125f;
// Water that is seen from far above the sun has few glints, so its rows may be this share further apart.
static const float GLINTLESS_EASE = 0.4f;
// Each row is at most this much further out than the last.
static const float MOST_GROWTH = 0.15f;
// Lanes take rows and points in batches, and idle ones may as well make them closer.
enum { ROW_BATCH = 32, POINT_BATCH = 32 };
// Foam and edges are finer than a sea of one or two long waves, and so few rows cost next to nothing.
static const float FEWEST_ROWS = 128.0f;
enum { MANY_ROWS = 256, MOST_ROWS = 1 << 14, MOST_BAKED_POINTS = 1 << 21 };

// How far apart the rows may be, at one distance ahead.
typedef struct Need {
    float ahead, spacing; // m
} Need;

typedef struct Needs {
    Need at[DETAIL_RANGES + 2];
    int count;
} Needs;

static float softness_at(const SweepView *view, float x, float deviations) {
    V3 normal = along(view->camera.right, view->camera.forward, -x);
    float inverse = 1.0f / length2(level_part(normal));
    return sea_softness(&view->sea->detail, scale2(level_part(normal), inverse), normal.y * inverse,
                        deviations);
}

static float softness_of(const SweepView *view, float deviations) {
    enum { SIDE_PLANES = 3 };
    float softness = 0.0f;
    for (int i = -SIDE_PLANES; i <= SIDE_PLANES; i++)
        softness = MAX(softness, softness_at(view, view->edge * (float)i / SIDE_PLANES, deviations));
    return softness;
}

// A crest can poke through a plane some way from where the row crosses it, and no knot would tell. This is
// the last column, from the middle toward `edge`, whose plane is seldom touched at all.
static int last_stiff_column(const SweepView *view, Canvas canvas, int edge) {
    int stiff = canvas.width / 2;
    int soft = edge + (edge - stiff);
    for (int next = edge; next != stiff && stiff != edge; next = stiff + (soft - stiff) / 2) {
        if (softness_at(view, screen_x(canvas, next), COMMON_DEVIATIONS) < 1.0f)
            stiff = next;
        else
            soft = next;
    }
    return stiff;
}

static float height_over_crests(const SweepView *view) {
    return MAX(view->camera.height - view->bounds.crest, 0.0f);
}

// `closeness` is under 1 in a narrow view, which brings everything closer.
static float spacing_for(const SweepView *view, RangeDetail detail, float closeness, float share) {
    float clearance = (float)view->sea->clearance, above = height_over_crests(view);
    float distance =
        MAX(length2(v2(detail.range, above)), MIN(NEAREST_CREST, CREST_CLEARANCES * clearance + 0.1f));
    float spacing = 1.0f / cbrtf(MAX(detail.slope / SLOPE_ERROR,
                                     detail.height / (ELEVATION_ERROR * distance * closeness)) +
                                 1e-18f);
    // However low the waves, a glint moves with their slopes; and heights on the screen bend near the eye.
    spacing = MIN(MIN(spacing, MOST_ANGLE / (detail.wavenumber + 1e-9f)),
                  MOST_GROWTH * length2(v2(detail.range, clearance)));
    return MAX(share * spacing, MIN(spacing, SOFT_SPACING));
}

static Needs needs_by_range(const SweepView *view, float closeness, float share) {
    const RangeDetail *details = view->sea->detail.ranges;
    float nearest = MAX(MAX(view->first, -view->last), 0.0f), furthest = MAX(view->last, -view->first);
    Needs needs = {0};
    int next = 1;
    while (next < DETAIL_RANGES && details[next].range <= nearest)
        next++;
    RangeDetail detail = details[next - 1];
    for (detail.range = nearest; detail.range < furthest; detail = details[next++]) {
        needs.at[needs.count++] = (Need){detail.range, spacing_for(view, detail, closeness, share)};
        if (next == DETAIL_RANGES || details[next].range >= furthest)
            break;
    }
    // Detail is known to have fallen by then only as far as it had at the last range.
    detail.range = furthest;
    needs.at[needs.count++] = (Need){furthest, spacing_for(view, detail, closeness, share)};
    float curvature = view->bounds.height_curvature.most + view->bounds.pinch_curvature.most;
    float skimming = sqrtf(2.0f * (float)view->sea->clearance / (curvature + 1e-9f)) / NEAREST_ROWS;
    needs.at[0].spacing = MIN(needs.at[0].spacing, skimming);
    return needs;
}

// A knot's margin to the water's edge has kinks, at the corners and along the middle, which spans round off.
static void follow_outline(const SweepView *view, Canvas canvas, Needs *needs) {
    SeaBounds sea = view->bounds;
    float height = fabsf(view->camera.height) + sea.crest,
          screen = 4.0f * view->edge * (canvas.pitch - canvas.y_first);
    for (int i = 0; i < 4 && sea.half_side.x < VAST; i++) {
        V2 corner = add2(sea.centre, v2(i % 2 ? sea.half_side.x : -sea.half_side.x,
                                        i / 2 ? sea.half_side.z : -sea.half_side.z));
        float range = length2(v2(length2(corner), view->camera.height));
        float at_corner =
            range > sea.sight ? VAST : range * sqrtf(CORNER_SHARE * screen * range / (height + 1e-9f));
        for (Need *need = needs->at; need < needs->at + needs->count; need++) {
            float further = MAX(length2(v2(need->ahead, view->camera.height)) / (range + 1e-9f), 1.0f);
            need->spacing = MIN(need->spacing, MIN(at_corner * further,
                                                   MIN(sea.half_side.x, sea.half_side.z) / ROWS_TO_MIDDLE));
        }
    }
}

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
static void leave_tiles(const SweepView *view, Canvas canvas, int tile_columns, SweepPlan *plan) {
    int outside = (int)ceilf((screen_edge(canvas) - view->edge) / canvas.pitch);
    plan->left = tile_columns * groups_for(outside, tile_columns);
    plan->right = outside > 0 ? (canvas.width - outside) / tile_columns * tile_columns : canvas.width;
    float slant = slant_at(view, plan->rows, view->first + view->bounds.reach);
    if (outside > 0 || softness_of(view, NEVER_DEVIATIONS) * slant > SAFE_SOFTNESS) {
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
    // Where a row is soft, a run spans more of it.
    float spacings = RUN_REACH * CLAMP((1.0f - softness_of(view, USUAL_DEVIATIONS)) / FULL_RUN_STIFFNESS,
                                       LEAST_RUN_SHARE, 1.0f);
    float reach = VAST; // on the screen
    for (const Need *need = needs->at; need < needs->at + needs->count; need++) {
        float depth = need->ahead * view->upright.level + (view->camera.height + view->bounds.crest) /
                                                              view->upright.width * fabsf(view->upright.rise);
        reach = MIN(reach, spacings * need->spacing / (depth + 1e-6f));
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

// `sun` is the sine of the sun's elevation, or 1 for no easing.
static float ease_at(const SweepView *view, float ahead, float sun) {
    float above = height_over_crests(view);
    float over_sun = clamp01(above / (length2(v2(above, ahead)) + 1e-9f) - MAX(sun, 0.0f));
    return GLINTLESS_EASE * over_sun * over_sun;
}

static Needs needs_for(const SweepView *view, Canvas canvas, int look, float sun) {
    // Rows close up by as much as they would for one wave with the strength of them all.
    float share =
        CLAMP((1.0f - softness_of(view, (float)G_SQRT2)) / FULL_SPACING_STIFFNESS, LEAST_SHARE, 1.0f);
    // y_first is at the frame's lower edge, so it tells how narrow the view is.
    float closeness = MIN(1.0f, 1.5f * (fabsf(canvas.y_first) + canvas.pitch));
    Needs needs = needs_by_range(view, closeness, share);
    for (Need *need = needs.at; need < needs.at + needs.count; need++)
        need->spacing *= LOOK_HAS(look, TRAIT_EXACT_NORMAL) ? EXACT_NORMAL_SHARE
                                                            : 1.0f + share * ease_at(view, need->ahead, sun);
    follow_outline(view, canvas, &needs);
    return needs;
}

// False if they would be too many.
static bool lay_rows(const SweepView *view, SweepShape shape, Needs needs, SweepPlan *plan) {
    bool is_baked = sea_has_table(view->sea);
    plan->run = longest_run(view, &needs, view->upright_pitch, shape.columns);
    if (is_baked)
        shape_arcs(view, &needs, &plan->rows);
    float points = is_baked ? count_points(view, &needs, plan->rows) : 0.0f,
          count = fit_rows(view, &needs, shape.stretch_rows, &plan->rows);
    if (!(count <= MOST_ROWS && count * points <= MOST_BAKED_POINTS))
        return false;
    plan->rows.count = (int)count;
    plan->rows.points = (int)points;
    return true;
}

bool plan_sweep(const DrawJob *job, SweepShape shape, SweepPlan *plan) {
    const PreparedFrame *prepared = job->prepared;
    Canvas canvas = job_canvas(job);
    *plan = (SweepPlan){.run = shape.columns, .per_pitch = 1.0f / canvas.pitch, .sky = plan_sky(job)};
    int wet_rows = plan->sky.first_row - canvas.low_row, look = prepared->settings->look;
    if (wet_rows == 0)
        return true;
    SweepView view;
    if (!sweep_view_of(&prepared->sea, prepared->camera, canvas, &view) ||
        !lay_rows(&view, shape, needs_for(&view, canvas, look, 1.0f), plan))
        return false;
    // Easing uses up some of the margin of error, so it is kept for the views that are slow without it.
    if (LOOK_HAS(look, TRAIT_KILN) && plan->rows.count > MANY_ROWS &&
        !lay_rows(&view, shape, needs_for(&view, canvas, look, prepared->light.kiln.sky.sun.y), plan))
        return false;
    leave_tiles(&view, canvas, shape.columns, plan);
    plan->nadir = nadir_row(&view, plan->rows);
    plan->bands = groups_for(wet_rows, shape.map_rows);
    plan->band_rows = LEFT_BAND_ROWS * groups_for(wet_rows, LEFT_BAND_ROWS * plan->bands);
    return !may_misrank_rows(&view, plan->nadir) && is_sooner(view.sea, *plan, canvas.width, wet_rows);
}
