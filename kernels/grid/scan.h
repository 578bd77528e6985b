// One triangle into a tile's depth buffer, a row at a time. Neighbours work out a shared edge from the same
// fixed-point corners by the same operations, so each pixel along it goes to exactly one of them.
#ifndef GRID_SCAN_H
#define GRID_SCAN_H

#include "grid/plan.h"
#include "lanes.h"
#include "sea/mesh.h"

#ifndef TILE_WIDTH
#define TILE_WIDTH 32
#define TILE_HEIGHT 32
#endif
// The padding spreads a column over a GPU's memory banks, and takes a CPU's last vector.
#define TILE_STRIDE (TILE_WIDTH + LANES)

// A pixel's key is its nearness, as a float with 5 bits of exponent and 14 of mantissa, above a tag that
// names the triangle. The greatest key wins, in whatever order they come.
#define TAG_BITS 13
#define TAG_MASK ((1u << TAG_BITS) - 1u)

// Which rows of a tile to draw, and with what.
STRUCT(Scan) {
    LOCAL U32 *keys;
    float left, bottom; // the tile's first pixel
    int low_row, high_row;
    float key_scale; // brings any nearness between 2 and 2^33
    U32 tag;
};

STRUCT(Triangle) {
    ScreenPoint a, b, c;
};

// A triangle's number is twice that of its square's first corner, plus 1 for the second of the pair.
FN GLOBAL const Vertex *vertex_of(GLOBAL const Vertex *vertices, int triangle, int vertex) {
    // Taking the second triangle backwards gives the pair two vertices in the same places.
    int first = vertex_column(vertex) + PATCH_SIDE * vertex_row(vertex);
    int second = vertex_column(5 - vertex) + PATCH_SIDE * vertex_row(5 - vertex);
    return vertices + (triangle >> 1) + (triangle & 1 ? second : first);
}

FN Triangle triangle_at(GLOBAL const Vertex *vertices, int triangle) {
    Triangle found = {vertex_of(vertices, triangle, 0)->point, vertex_of(vertices, triangle, 1)->point,
                      vertex_of(vertices, triangle, 2)->point};
    return found;
}

FN float least_of(float a, float b, float c) {
    return min_f(min_f(a, b), c);
}

FN float most_of(float a, float b, float c) {
    return max_f(max_f(a, b), c);
}

STRUCT(Edge) {
    float x, y, slope; // from its lower end
};

// Here a V2's z is up the screen.
FN Edge edge_between(V2 lower, V2 upper) {
    Edge edge = {lower.x, lower.z, rounded_product(upper.x - lower.x, fast_rcp(upper.z - lower.z))};
    return edge;
}

FN float edge_at(Edge edge, float y) {
    return edge.x + rounded_product(y - edge.y, edge.slope);
}

FN void put_lower_first(V2 *a, V2 *b) {
    V2 first = *a, second = *b;
    bool swap = second.z < first.z;
    *a = v2(swap ? second.x : first.x, swap ? second.z : first.z);
    *b = v2(swap ? first.x : second.x, swap ? first.z : second.z);
}

FN void fill_span(Scan scan, int row, int start, int end, float nearness, float gain) {
    LOCAL U32 *keys = scan.keys + row * TILE_STRIDE;
    NO_UNROLL for (int column = start; column < end; column += LANES) {
        FOR_LANES (lane) {
            U32 key = float_bits(LANES == 1 ? nearness : nearness + gain * (float)lane) << 4;
            key = (key & ~TAG_MASK) | (scan.tag & TAG_MASK);
            shared_max(&keys[column + lane], LANES == 1 || column + lane < end ? key : 0u);
        }
        nearness += gain * (float)LANES;
    }
}

// Either side may face the eye.
FN void scan_triangle(Scan scan, Triangle triangle) {
    V2 origin = v2(triangle.a.x - scan.left, triangle.a.y - scan.bottom), low = origin;
    V2 middle = v2(triangle.b.x - scan.left, triangle.b.y - scan.bottom);
    V2 high = v2(triangle.c.x - scan.left, triangle.c.y - scan.bottom);
    V2 to_b = along2(middle, low, -1.0f), to_c = along2(high, low, -1.0f);
    float area = to_b.x * to_c.z - to_b.z * to_c.x;
    float per_area = abs_f(area) > 1e-4f ? scan.key_scale * fast_rcp(area) : 0.0f;
    float gain_b = (triangle.b.nearness - triangle.a.nearness) * per_area;
    float gain_c = (triangle.c.nearness - triangle.a.nearness) * per_area;
    V2 gain = v2(gain_b * to_c.z - gain_c * to_b.z, gain_c * to_b.x - gain_b * to_c.x);

    put_lower_first(&low, &middle);
    put_lower_first(&middle, &high);
    put_lower_first(&low, &middle);
    Edge tall = edge_between(low, high), under = edge_between(low, middle), over = edge_between(middle, high);
    int end_row = pixel_from(high.z, scan.high_row);
    NO_UNROLL for (int row = max_i(pixel_from(low.z, TILE_HEIGHT), scan.low_row); row < end_row; row++) {
        float y = (float)row;
        float one = edge_at(tall, y), other = y < middle.z ? edge_at(under, y) : edge_at(over, y);
        int start = pixel_from(min_f(one, other), TILE_WIDTH);
        float nearness = triangle.a.nearness * scan.key_scale + gain.z * (y - origin.z) +
                         gain.x * ((float)start - origin.x);
        fill_span(scan, row, start, pixel_from(max_f(one, other), TILE_WIDTH), nearness, gain.x);
    }
}

// Where an edge leaves the near plane. Nearness is linear on the screen, even through infinity.
FN ScreenPoint cut_edge(ScreenPoint kept, ScreenPoint lost, float near_plane) {
    float nearness = fast_rcp(near_plane);
    float share = rounded_product(nearness - kept.nearness, fast_rcp(lost.nearness - kept.nearness));
    ScreenPoint cut = {kept.x + rounded_product(lost.x - kept.x, share),
                       kept.y + rounded_product(lost.y - kept.y, share), nearness, near_plane};
    return cut;
}

// What the near plane leaves of a triangle that it cuts: one piece, or two. Returns how many.
FN int clip_triangle(Triangle *triangle, float near_plane, int piece) {
    ScreenPoint a = triangle->a, b = triangle->b, c = triangle->c;
    // Turn it until a is kept and c is lost.
    for (int turn = 0; turn < 2 && (a.depth < near_plane || c.depth >= near_plane); turn++) {
        ScreenPoint first = a;
        a = b;
        b = c;
        c = first;
    }
    bool two = b.depth >= near_plane;
    ScreenPoint far_cut = cut_edge(two ? b : a, two ? c : b, near_plane);
    triangle->a = a;
    triangle->b = far_cut;
    triangle->c = piece == 0 ? cut_edge(a, c, near_plane) : b;
    return two ? 2 : 1;
}

FN bool is_clipped(Triangle triangle, float near_plane) {
    return least_of(triangle.a.depth, triangle.b.depth, triangle.c.depth) < near_plane;
}

// Some of the triangle must be beyond the near plane.
FN void draw_triangle(Scan scan, GLOBAL const Vertex *vertices, int number, float near_plane) {
    NO_UNROLL for (int piece = 0, pieces = 1; piece < pieces; piece++) {
        Triangle triangle = triangle_at(vertices, number);
        if (is_clipped(triangle, near_plane))
            pieces = clip_triangle(&triangle, near_plane, piece);
        scan_triangle(scan, triangle);
    }
}

// The scan of those rows of the tile in which the triangle may cover a pixel.
FN Scan rows_touched(Scan scan, Triangle t, float near_plane) {
    bool between_columns = pixel_from(least_of(t.a.x, t.b.x, t.c.x) - scan.left, TILE_WIDTH) ==
                           pixel_from(most_of(t.a.x, t.b.x, t.c.x) - scan.left, TILE_WIDTH);
    scan.low_row = pixel_from(least_of(t.a.y, t.b.y, t.c.y) - scan.bottom, TILE_HEIGHT);
    scan.high_row =
        between_columns ? scan.low_row : pixel_from(most_of(t.a.y, t.b.y, t.c.y) - scan.bottom, TILE_HEIGHT);
    if (is_clipped(t, near_plane)) {
        scan.low_row = 0;
        scan.high_row = most_of(t.a.depth, t.b.depth, t.c.depth) < near_plane ? 0 : TILE_HEIGHT;
    }
    return scan;
}

#endif
