#include "render/march/sweep_needs.h"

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
static const float USUAL_DEVIATIONS = 3.5f;
// Water that is seen from far above the sun has few glints, so its rows may be this share further apart.
static const float GLINTLESS_EASE = 0.4f;

// `closeness` is under 1 in a narrow view, which brings everything closer.
static float stiff_spacing(const SweepView *view, const RangeDetail *detail, float range, float closeness) {
    float clearance = (float)view->sea->clearance, above = height_over_crests(view);
    float distance = MAX(length2(v2(range, above)), MIN(NEAREST_CREST, CREST_CLEARANCES * clearance + 0.1f));
    float spacing = 1.0f / cbrtf(MAX(detail->slope / SLOPE_ERROR,
                                     detail->height / (ELEVATION_ERROR * distance * closeness)) +
                                 1e-18f);
    // However low the waves, a glint moves with their slopes; and heights on the screen bend near the eye.
    return MIN(MIN(spacing, MOST_ANGLE / (detail->wavenumber + 1e-9f)),
               MOST_GROWTH * length2(v2(range, clearance)));
}

static void add_need(Needs *needs, const SweepView *view, const RangeDetail *detail, float ahead,
                     float closeness) {
    needs->at[needs->count++] = (Need){ahead, stiff_spacing(view, detail, ahead, closeness), 1.0f};
}

static Needs stiff_needs(const SweepView *view, float closeness) {
    float nearest = MAX(MAX(view->first, -view->last), 0.0f), furthest = MAX(view->last, -view->first);
    const RangeDetail *detail = sea_detail_within(&view->sea->detail, nearest),
                      *last = &view->sea->detail.ranges[DETAIL_RANGES - 1];
    Needs needs = {0};
    add_need(&needs, view, detail, nearest, closeness);
    for (; detail < last && detail[1].range < furthest; detail++)
        add_need(&needs, view, &detail[1], detail[1].range, closeness);
    // Detail is known to have fallen by then only as far as it had at the last range.
    add_need(&needs, view, detail, furthest, closeness);
    return needs;
}

// What one column's plane asks of the rows.
typedef struct PlaneNeed {
    float least_spacing; // m: what its nearest water would need if it were stiff
    float share, run_share;
} PlaneNeed;

static PlaneNeed plane_need(const SweepView *view, ColumnPlane plane, float closeness) {
    // Rows close up by as much as they would for one wave with the strength of them all.
    float share = (1.0f - plane_softness(plane, (float)G_SQRT2)) / FULL_SPACING_STIFFNESS;
    // Where a row is soft, a run spans more of it.
    float run_share = (1.0f - plane_softness(plane, USUAL_DEVIATIONS)) / FULL_RUN_STIFFNESS;
    return (PlaneNeed){stiff_spacing(view, plane.detail, plane.aside, closeness),
                       CLAMP(share, LEAST_SHARE, 1.0f),
                       CLAMP(run_share, LEAST_RUN_SHARE, 1.0f) / plane.widening};
}

// `sun` is the sine of the sun's elevation, or 1 for no easing.
static float ease_at(const SweepView *view, float ahead, float sun) {
    float above = height_over_crests(view);
    float over_sun = clamp01(above / (length2(v2(above, ahead)) + 1e-9f) - MAX(sun, 0.0f));
    return GLINTLESS_EASE * over_sun * over_sun;
}

// Runs are not eased, because longer ones would show.
static Need need_of_all(Need stiff, const PlaneNeed planes[VIEW_PLANES], float ease) {
    float spacing = VAST, run = VAST;
    for (const PlaneNeed *plane = planes; plane < planes + VIEW_PLANES; plane++) {
        float own = MAX(stiff.spacing, plane->least_spacing);
        own = MAX(plane->share * own, MIN(own, SOFT_SPACING));
        spacing = MIN(spacing, own * (1.0f + plane->share * ease));
        run = MIN(run, own * plane->run_share);
    }
    return (Need){stiff.ahead, spacing, run / (spacing + FLT_MIN)};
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

Needs needs_for(const PreparedFrame *prepared, const SweepView *view, const ViewPlanes *planes,
                Canvas canvas) {
    // y_first is at the frame's lower edge, so it tells how narrow the view is.
    float closeness = MIN(1.0f, 1.5f * (fabsf(canvas.y_first) + canvas.pitch));
    PlaneNeed plane_needs[VIEW_PLANES];
    for (int i = 0; i < VIEW_PLANES; i++)
        plane_needs[i] = plane_need(view, planes->at[i], closeness);
    int look = prepared->settings->look;
    float sun = LOOK_HAS(look, TRAIT_KILN) ? prepared->light.kiln.sky.sun.y : 1.0f;
    Needs needs = stiff_needs(view, closeness);
    for (Need *need = needs.at; need < needs.at + needs.count; need++)
        *need = need_of_all(*need, plane_needs, ease_at(view, need->ahead, sun));
    float curvature = view->bounds.height_curvature.most + view->bounds.pinch_curvature.most;
    float skimming = sqrtf(2.0f * (float)view->sea->clearance / (curvature + 1e-9f)) / NEAREST_ROWS;
    needs.at[0].spacing = MIN(needs.at[0].spacing, skimming);
    for (int i = 0; i < needs.count && LOOK_HAS(look, TRAIT_EXACT_NORMAL); i++)
        needs.at[i].spacing *= EXACT_NORMAL_SHARE;
    follow_outline(view, canvas, &needs);
    return needs;
}
