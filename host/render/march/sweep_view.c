#include "render/march/sweep_view.h"

#include "kernels/sweep/arc.h"
#include "kernels/util/canvas.h"

// Places on the screen. Further aside, columns graze the nearest arcs and lose their crossings; further down,
// the water is so magnified that the error between rows would show.
static const float ARCS_EDGE = 3.6f, LOWEST_BOTTOM = -6.0f;
// The steepest line from an eye in a trough up to the water beside it.
static const float STEEPEST_RISE = 0.7f;
// A tangent: columns that tilt further would graze most crests.
static const float MOST_BANK = 1.0f;
// The most that the upright screen's scale may differ at an edge from the middle, as a share.
static const float MOST_SKEW = 0.5f;
// Some rows remain where no water shows. This share of their range may go.
static const float MOST_SKIPPED = 0.9f;

float screen_edge(Canvas canvas) {
    return canvas.pitch - canvas.x_first;
}

float height_over_crests(const SweepView *view) {
    return MAX(view->camera.height - view->bounds.crest, 0.0f);
}

// The sweep tells the water behind the eye by the camera's heading. An outer column of a pitched camera leans
// so far that a crest on the other side of the eye could pass for one ahead.
static float widest_edge(const SweepView *view) {
    Upright upright = view->upright;
    float widest = sea_has_table(view->sea) ? ARCS_EDGE : VAST, skew = fabsf(upright.skew);
    if (view->camera.height <= view->bounds.crest)
        widest = MIN(widest, (1.0f / STEEPEST_RISE - fabsf(upright.bank)) * upright.width /
                                 (fabsf(upright.rise) + 1e-9f));
    return upright.width * MIN(widest / (1.0f + skew * widest), MOST_SKEW / (skew + 1e-9f));
}

static void frame_upright_screen(SweepView *view, Canvas canvas) {
    Upright upright = view->upright;
    float skew = upright.skew / upright.width * view->edge, least = 1.0f - fabsf(skew);
    float tilt = upright.bank * upright.level * view->edge, low = screen_y(canvas, canvas.low_row - 1),
          high = screen_y(canvas, canvas.high_row);
    view->upright_edge = view->edge / (upright.width * least);
    view->bottom = MIN((low + tilt) / (1.0f + skew), (low - tilt) / (1.0f - skew));
    view->top = MAX((high + tilt) / (1.0f + skew), (high - tilt) / (1.0f - skew));
    view->secant = length2(v2(1.0f, view->upright_edge * upright.level));
    view->sine = view->upright_edge * upright.level / view->secant;
    view->lean = fabsf(upright.bank) + view->upright_edge * fabsf(upright.rise) / upright.width;
}

// The level and upward parts of the middle column's ray at height y of the upright screen.
static float level_at(Upright upright, float y) {
    return upright.level - y * upright.rise;
}

static float rise_at(Upright upright, float y) {
    return upright.width * (upright.rise + y * upright.level);
}

// The least (x) and most (z) that a ray at that height gains on the rows, for each metre that it falls
// through. Rows are lines across each column's plane, or arcs.
static V2 gain_at(const SweepView *view, float y) {
    Upright upright = view->upright;
    float level = level_at(upright, y), aside = view->upright_edge * view->upright_edge * upright.level;
    float on_line = (level + aside) / view->secant, on_arc = level + aside / (1.0f + view->secant);
    return scale2(v2(MIN(level, 1.0f / MAX(upright.level, 1e-9f)), MAX(level, MAX(on_line, on_arc))),
                  1.0f / MAX(-rise_at(upright, y), 1e-9f));
}

// Metres: how far right or left of the eye the middle column's plane can meet the water.
static float most_aside(const SweepView *view) {
    return fabsf(view->upright.bank) * (fabsf(view->camera.height) + view->bounds.crest);
}

// Metres: how far a rest point's row can be from that of the calm water where it shows.
static float rows_margin(const SweepView *view) {
    return view->bounds.reach + view->sine * most_aside(view);
}

static void find_visible_range(SweepView *view) {
    SeaBounds sea = view->bounds;
    float least_drop = height_over_crests(view), most_drop = view->camera.height + sea.crest;
    float far = least_drop > 0.0f ? sqrtf(MAX(sea.sight * sea.sight - least_drop * least_drop, 0.0f))
                                  : MAX(sea.sight, sea.calm);
    far = MIN(far, hypotf(fabsf(sea.centre.x) + sea.half_side.x, fabsf(sea.centre.z) + sea.half_side.z));
    float near_gain = gain_at(view, view->bottom).x, far_gain = gain_at(view, view->top).z;
    float margin = rows_margin(view);
    view->first = CLAMP(near_gain * (near_gain > 0.0f ? least_drop : most_drop), -far, far) - margin;
    view->last = CLAMP(far_gain * (far_gain > 0.0f ? most_drop : least_drop), -far, far) + margin;
    view->last = MAX(view->last, view->first + 1e-3f * (fabsf(view->first) + 1.0f));
}

// The sweep hides water behind the eye from a camera that looks up, but a ray past the zenith may meet it.
static bool may_see_crests_behind(const SweepView *view) {
    return level_at(view->upright, view->top) < 0.0f && view->camera.forward.y >= 0.0f &&
           view->camera.height <= view->bounds.crest;
}

bool sweep_view_of(const SeaState *sea, Camera camera, Canvas canvas, SweepView *view) {
    // Rounding may leave a camera that looks straight down just past the nadir.
    if (camera.up.y < -FLT_EPSILON || fabsf(camera.right.y) > MOST_BANK * length2(level_part(camera.right)))
        return false;
    *view = (SweepView){
        .sea = sea, .bounds = sea->constants.bounds, .camera = camera, .upright = upright_of(camera)};
    view->edge = MIN(screen_edge(canvas), widest_edge(view));
    frame_upright_screen(view, canvas);
    find_visible_range(view);
    return view->bottom >= LOWEST_BOTTOM && !may_see_crests_behind(view);
}

// Metres from the arc's circle out to the water at rest; negative if some of it is inside.
static float gap_to_water(const SweepView *view, Arc arc) {
    SeaBounds sea = view->bounds;
    V2 right = view->upright.right, heading = v2(-right.z, right.x);
    // These places are relative to the arc's middle.
    V2 water =
        along2(along2(sea.centre, right, -view->upright.bank * view->camera.height), heading, -arc.ahead);
    V2 low = along2(water, sea.half_side, -1.0f), high = add2(water, sea.half_side);
    V2 centre = scale2(heading, -1.0f / MAX(arc.curvature, 1e-9f));
    V2 nearest = v2(CLAMP(centre.x, low.x, high.x), CLAMP(centre.z, low.z, high.z));
    // This form stays exact as the arc straightens.
    float power = 2.0f * dot2(nearest, heading) + arc.curvature * dot2(nearest, nearest);
    return power / (1.0f + sqrtf(MAX(1.0f + arc.curvature * power, 0.0f)));
}

// Under a camera that looks down, each arc bends round a centre that is no further back than the last one's.
// So the arcs within the first one's gap miss the water too, and so do straight rows, which lie inside them.
float first_on_water(const SweepView *view, Rows rows) {
    Arc arc = arc_at(rows, view->upright, view->first);
    if (view->bounds.half_side.x >= VAST || arc.depth <= 0.0f || view->upright.rise > 0.0f ||
        height_over_crests(view) == 0.0f)
        return view->first;
    float gap = gap_to_water(view, arc) - rows_margin(view);
    return view->first + CLAMP(gap, 0.0f, MOST_SKIPPED * (view->last - view->first));
}

int nadir_row(const SweepView *view, Rows rows) {
    if (level_at(view->upright, view->bottom) >= 0.0f)
        return 0;
    float ahead = dot2(view->bounds.eye_rest, v2(-view->upright.right.z, view->upright.right.x));
    return (int)ceilf((asinhf(ahead / rows.knee) / LN_2 - rows.first) / rows.step);
}

// Other columns have their nadir as far from the middle one's as the water under the eye has moved, or as the
// roll moves it, and a slope may hide something within that distance.
bool may_misrank_rows(const SweepView *view, int nadir) {
    return nadir > 0 &&
           (float)view->sea->clearance < STEEPEST_RISE * (length2(view->bounds.eye_rest) + most_aside(view));
}
