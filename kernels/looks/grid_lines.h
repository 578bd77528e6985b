// The `mesh` look: every fourth line of the scene's grid, on water shaded by its slope. Colours are display
// values.
// Its unnamed colours, scales and weights are chosen by eye.
#ifndef LOOKS_GRID_LINES_H
#define LOOKS_GRID_LINES_H

#include "looks/hit.h"
#include "sea/surface.h"

#define GRID_LINE_STEP 4.0f
#define GRID_LINE_WIDTH 1.2f // pixels

// Where a rest point lies across or along the grid, from 0 to 1, and the gradient of that.
STRUCT(GridPlace) {
    float share;
    V2 gradient;
};

// The angle from +z toward +x, to within 2e-6: a series in the tangent of a quarter of it.
FN float bearing_of(V2 point) {
    float across = abs_f(point.x), ahead = abs_f(point.z);
    float half_tangent = across * fast_rcp(ahead + length2(point) + 1e-20f);
    float t = half_tangent * fast_rcp(1.0f + fast_sqrt(1.0f + half_tangent * half_tangent)), tt = t * t;
    float angle =
        4.0f * t *
        (1.0f - tt * (1.0f / 3.0f - tt * (0.2f - tt * (1.0f / 7.0f - tt * (1.0f / 9.0f - tt * 0.079f)))));
    angle = point.z < 0.0f ? PI - angle : angle;
    return point.x < 0.0f ? -angle : angle;
}

FN GridPlace grid_place(float share, float per_x, float per_z) {
    GridPlace place;
    place.share = share;
    place.gradient = v2(per_x, per_z);
    return place;
}

// These two undo mesh_rest. They choose without branching, which would keep a CPU from using vectors.
FN GridPlace grid_column_at(Scenery scenery, V2 rest) {
    bool rings = scenery.shape == MESH_IS_RINGS, even = scenery.shape == MESH_IS_RECTANGLE;
    V2 point = v2(rest.x, rings ? rest.z : SHEET_FOCUS);
    float per_radian = rings ? (0.5f / PI) : 1.0f / SHEET_ANGLE,
          per_metre = 0.5f * fast_rcp(scenery.half_side.x);
    float turning = per_radian * fast_rcp(dot2(point, point) + 1e-12f), bearing = bearing_of(point);
    return grid_place(0.5f + (even ? (rest.x + scenery.origin.x) * per_metre : bearing * per_radian),
                      even ? per_metre : point.z * turning, rings ? -point.x * turning : 0.0f);
}

FN GridPlace grid_row_at(Scenery scenery, GridLines lines, V2 rest) {
    bool rings = scenery.shape == MESH_IS_RINGS, even = scenery.shape == MESH_IS_RECTANGLE;
    float per_metre = 0.5f * fast_rcp(scenery.half_side.z);
    float radius = length2(rest) + 1e-6f, per_doubling = fast_rcp(lines.ring_growth);
    float ring = fast_log2(radius * fast_rcp(lines.ring_scale) + 1.0f) * per_doubling;
    float outward = LOG2_E * per_doubling * fast_rcp(radius * (radius + lines.ring_scale));
    float ahead = max_f(rest.z - SHEET_START, 1e-4f);
    float row = fast_exp2(fast_log2(ahead * (1.0f / SHEET_LENGTH)) * (1.0f / SHEET_POWER));
    float share = even ? 0.5f + (rest.z + scenery.origin.z) * per_metre : row;
    float per_z = even ? per_metre : row * fast_rcp(SHEET_POWER * ahead);
    return grid_place(rings ? ring : share, rings ? rest.x * outward : 0.0f,
                      rings ? rest.z * outward : per_z);
}

// The share of the pixel that one family of lines covers. Lines too close to tell apart become an even tone.
FN float line_cover(MeshLight light, Hit hit, V3 normal, GridPlace place) {
    float lines = light.lines.squares * (1.0f / GRID_LINE_STEP), count = place.share * lines;
    V3 gradient = v3(place.gradient.x, 0.0f, place.gradient.z);
    V3 on_screen =
        along(gradient, normal, dot3(gradient, hit.look) * fast_rcp(max_f(-dot3(normal, hit.look), 0.01f)));
    float lines_a_pixel =
        fast_sqrt(dot3(on_screen, on_screen)) * lines * hit.range * light.scenery.pixel + 1e-9f;
    float pixels_off = abs_f(count - floor_f(count + 0.5f)) * fast_rcp(lines_a_pixel);
    return lerp(smoothstep01(clamp01(1.0f - pixels_off * (1.0f / GRID_LINE_WIDTH))), 0.3f,
                smoothstep_f(0.15f, 0.45f, lines_a_pixel));
}

FN V3 grid_background(V3 look) {
    return lerp3(v3(0.05f, 0.1f, 0.14f), v3(0.02f, 0.04f, 0.07f), fast_sqrt(abs_f(look.y)));
}

FN V3 grid_lines_colour(MeshLight light, Hit hit) {
    V3 normal = unit_normal(hit.normal);
    normal = scale(normal, dot3(normal, hit.look) > 0.0f ? -1.0f : 1.0f);
    float column = line_cover(light, hit, normal, grid_column_at(light.scenery, hit.rest));
    float row = line_cover(light, hit, normal, grid_row_at(light.scenery, light.lines, hit.rest));
    V3 water = along(v3(0.03f, 0.13f, 0.19f), v3(0.03f, 0.17f, 0.2f), clamp01(dot3(normal, light.lamp)));
    V3 colour = lerp3(water, v3(0.62f, 0.9f, 0.94f), 0.85f * max_f(column, row));
    return lerp3(colour, grid_background(hit.look), out_of_sight(light.scenery, hit));
}

#endif
