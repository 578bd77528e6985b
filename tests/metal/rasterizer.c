// Metal's rasterizer, plainly. It works in homogeneous coordinates, so that no triangle needs clipping.
#include "stand_in.h"

#include <math.h>
#include <string.h>

enum { MOST_CORNERS = 1 << 12 };

// Metal's standard places for four samples, from a pixel's top left.
static const double FOUR_SAMPLES[4][2] = {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};

typedef struct Shaded {
    _Alignas(16) float varyings[MOST_VARYINGS];
    double x, y, z, w; // x / w and y / w are in pixels from the top left
    bool known;
} Shaded;

typedef struct Job {
    const StageFunction *vertex, *fragment;
    Invocation stages[2];
    NSUInteger compare;
    bool writes_depth;
    int width, height, samples;
    uint8_t *bgra;
    float *depth;
} Job;

static void fail_to_bind(int index) {
    misused("buffer %d is missing or too short", index);
}

static void shade_corner(Job *job, unsigned index, Shaded *corner) {
    job->stages[0].vertex_id = index;
    job->vertex->call(&job->stages[0], corner->varyings);
    const float *position = corner->varyings + job->vertex->position;
    corner->w = position[3];
    corner->x = (corner->w + position[0]) * job->width / 2;
    corner->y = (corner->w - position[1]) * job->height / 2;
    corner->z = position[2];
    corner->known = true;
}

static bool passes(NSUInteger compare, float depth, float stored) {
    switch (compare) {
    case MTLCompareFunctionLess:
        return depth < stored;
    case MTLCompareFunctionLessEqual:
        return depth <= stored;
    case MTLCompareFunctionGreater:
        return depth > stored;
    case MTLCompareFunctionGreaterEqual:
        return depth >= stored;
    default:
        misused("a depth test is not set");
    }
}

// `edges` give each corner's weight at a point, before they are scaled to sum to 1.
static void draw_sample(Job *job, const Shaded *corners[3], double edges[3][3], double x, double y,
                        int sample) {
    double weights[3], sum = 0, z = 0, w = 0;
    for (int i = 0; i < 3; i++) {
        weights[i] = edges[i][0] * x + edges[i][1] * y + edges[i][2];
        if (!(weights[i] >= 0))
            return;
        sum += weights[i];
        z += weights[i] * corners[i]->z;
        w += weights[i] * corners[i]->w;
    }
    float depth = (float)(z / w);
    if (!(depth >= 0 && depth <= 1) || !passes(job->compare, depth, job->depth[sample]))
        return;
    if (job->writes_depth)
        job->depth[sample] = depth;
    _Alignas(16) float varyings[MOST_VARYINGS], colour[MOST_VARYINGS];
    for (int i = 0; i < job->vertex->floats; i++)
        varyings[i] = (float)((weights[0] * corners[0]->varyings[i] + weights[1] * corners[1]->varyings[i] +
                               weights[2] * corners[2]->varyings[i]) /
                              sum);
    memcpy(varyings + job->vertex->position, (float[]){(float)x, (float)y, depth, (float)(sum / w)},
           4 * sizeof(float));
    Invocation *invocation = &job->stages[1];
    invocation->stage_in = varyings;
    job->fragment->call(invocation, colour);
    invocation->stage_in = NULL;
    for (int i = 0; i < 4; i++)
        job->bgra[4 * sample + i] = (uint8_t)lrintf(255 * fminf(fmaxf(colour[i < 3 ? 2 - i : i], 0), 1));
}

typedef struct Box {
    double left, top, right, bottom; // pixels
} Box;

// A triangle that passes the eye may cover any pixel.
static Box box_of(const Job *job, const Shaded *corners[3]) {
    Box box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    int ahead = 0;
    for (int i = 0; i < 3; i++) {
        double x = corners[i]->x / corners[i]->w, y = corners[i]->y / corners[i]->w;
        box = (Box){MIN(box.left, x), MIN(box.top, y), MAX(box.right, x), MAX(box.bottom, y)};
        ahead += corners[i]->w > 0;
    }
    if (ahead < 3)
        return (Box){0, 0, ahead ? job->width : 0, ahead ? job->height : 0};
    return (Box){CLAMP(box.left, 0, job->width), CLAMP(box.top, 0, job->height),
                 CLAMP(box.right, 0, job->width), CLAMP(box.bottom, 0, job->height)};
}

static void draw_triangle(Job *job, const Shaded *corners[3]) {
    double edges[3][3];
    for (int i = 0; i < 3; i++) {
        const Shaded *a = corners[(i + 1) % 3], *b = corners[(i + 2) % 3];
        edges[i][0] = a->y * b->w - a->w * b->y;
        edges[i][1] = a->w * b->x - a->x * b->w;
        edges[i][2] = a->x * b->y - a->y * b->x;
    }
    double volume = edges[0][0] * corners[0]->x + edges[0][1] * corners[0]->y + edges[0][2] * corners[0]->w;
    if (volume == 0 || !isfinite(volume))
        return;
    for (int i = 0; volume < 0 && i < 9; i++)
        edges[i / 3][i % 3] *= -1;
    Box box = box_of(job, corners);
    for (int row = (int)box.top; row < box.bottom; row++)
        for (int column = (int)box.left; column < box.right; column++)
            for (int i = 0; i < job->samples; i++)
                draw_sample(job, corners, edges, column + (job->samples > 1 ? FOUR_SAMPLES[i][0] : 0.5),
                            row + (job->samples > 1 ? FOUR_SAMPLES[i][1] : 0.5),
                            (row * job->width + column) * job->samples + i);
}

static void draw_instance(Job *job, const Draw *draw, Shaded *cache) {
    for (size_t i = 0; i < MOST_CORNERS; i++)
        cache[i].known = false;
    const Shaded *corners[3];
    for (size_t i = 0; i < draw->count; i++) {
        unsigned index = draw->indices ? draw->indices[i] : (unsigned)i;
        REQUIRE(index < MOST_CORNERS, "an index is beyond any patch");
        if (!cache[index].known)
            shade_corner(job, index, &cache[index]);
        corners[i % 3] = &cache[index];
        if (i % 3 == 2)
            draw_triangle(job, corners);
    }
}

void rasterize(const Draw *draw, Id colour, Id depth) {
    Job job = {.vertex = PART(draw->pipeline, setVertexFunction)->data,
               .fragment = PART(draw->pipeline, setFragmentFunction)->data,
               .stages = {draw->stages[0], draw->stages[1]},
               .compare = NUMBER(draw->depth_state, setDepthCompare),
               .writes_depth = NUMBER(draw->depth_state, setDepthWrite),
               .width = (int)NUMBER(colour, setWidth),
               .height = (int)NUMBER(colour, setHeight),
               .samples = (int)NUMBER(colour, setSampleCount),
               .bgra = colour->data,
               .depth = depth->data};
    job.stages[0].fail_to_bind = job.stages[1].fail_to_bind = fail_to_bind;
    g_autofree Shaded *cache = g_new0(Shaded, MOST_CORNERS);
    for (NSUInteger i = 0; i < draw->instances; i++) {
        job.stages[0].instance_id = (unsigned)(draw->first_instance + i);
        draw_instance(&job, draw, cache);
    }
}
