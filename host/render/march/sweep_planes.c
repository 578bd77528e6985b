#include "render/march/sweep_planes.h"

#include "kernels/util/canvas.h"

static const float COMMON_DEVIATIONS = 2.0f;

// The planes that lean furthest meet the water furthest out, where its short waves have faded.
static ColumnPlane plane_at(const SweepView *view, float x) {
    V3 normal = along(view->camera.right, view->camera.forward, -x);
    float inverse = 1.0f / length2(level_part(normal)), tilt = normal.y * inverse;
    float aside = MAX(fabsf(tilt) * height_over_crests(view) - view->bounds.reach, 0.0f);
    float width = view->upright.width + view->upright.skew * x;
    return (ColumnPlane){scale2(level_part(normal), inverse), tilt, aside,
                         sea_detail_within(&view->sea->detail, aside), view->upright.width / (width * width)};
}

ViewPlanes view_planes(const SweepView *view) {
    ViewPlanes planes;
    for (int i = 0; i < VIEW_PLANES - 1; i++)
        planes.at[i] = plane_at(view, view->edge * (float)(i - SIDE_PLANES) / SIDE_PLANES);
    float upright = view->camera.forward.y != 0.0f ? view->camera.right.y / view->camera.forward.y : 0.0f;
    planes.at[VIEW_PLANES - 1] = plane_at(view, CLAMP(upright, -view->edge, view->edge));
    return planes;
}

float plane_softness(ColumnPlane plane, float deviations) {
    return sea_softness(plane.detail, plane.across, plane.tilt, deviations);
}

float most_softness(const ViewPlanes *planes, float deviations) {
    float softness = 0.0f;
    for (int i = 0; i < VIEW_PLANES; i++)
        softness = MAX(softness, plane_softness(planes->at[i], deviations));
    return softness;
}

// Softness may fall again toward the edge, so the search strides outward.
int last_stiff_column(const SweepView *view, Canvas canvas, int edge) {
    int stiff = canvas.width / 2, stride = (edge - stiff) / SIDE_PLANES + (edge > stiff ? 1 : -1);
    while (stride != 0 && stiff != edge) {
        int next = CLAMP(stiff + stride, 0, canvas.width);
        if (plane_softness(plane_at(view, screen_x(canvas, next)), COMMON_DEVIATIONS) < 1.0f)
            stiff = next;
        else
            stride /= 2;
    }
    return stiff;
}
