// A path from the camera, and what becomes of it at each kind of vertex.
#ifndef PATH_PATH_H
#define PATH_PATH_H

#include "path/dielectric.h"
#include "path/environment.h"
#include "path/medium.h"
#include "path/segment.h"
#include "util/canvas.h"

#define DELTA_PDF 1e30f    // of a ray that had no other way to go
#define MIRROR_CHANCE 0.5f // at least this share of camera rays are reflected, however faintly
// A path is sure to survive roulette while its weight is over 1 in this many: at first, and later.
#define EARLY_SURVIVAL 64.0f
#define LATE_SURVIVAL 4.0f
#define LONG_PATH_SURVIVAL 0.98f
#define LONG_PATH 64 // vertices, after which even a bright path plays roulette

// What each number drawn at a vertex is for.
enum { USE_DIRECTION = 1, USE_CHOICE, USE_SKY, USE_FACET, USE_PICK, USE_TOSS, USE_SHADOW, USE_ROULETTE };

enum {
    PATH_READY, // to be traced from its vertex
    PATH_TRACING,
    PATH_AT_SURFACE,
    PATH_IN_WATER,
    PATH_IN_SKY,
    PATH_BLOCKED, // its shadow ray, that is
    PATH_PAST_BASIN,
    PATH_ENDED,
    PATH_NEW,
    PATH_IDLE
};

// A ray that may bring light. Its weight is as if it had been drawn with `pdf`, which also decides how it
// shares the sky's light with the other branch.
STRUCT(Branch) {
    V3 direction;
    V3 weight;
    float pdf; // per sr; 0 for a branch that is not to be followed
};

STRUCT(Path) {
    int stage, vertices;
    Sampler sampler;
    V3 position;
    V2 rest;
    int rest_known;
    float detail;  // as in a RaySegment
    float blur;    // the least roughness that it meets; 0 until it is scattered in the water
    Branch shadow; // toward the sky; it is traced first
    Branch onward;
    float side;        // of the onward branch: 1 in the air, -1 in the water
    float free_number; // decides how far that goes before it is scattered
    V3 light;          // gathered so far
};

DECLARE_LANES(Path, path)

FN float brightest(V3 colour) {
    return max_f(colour.x, max_f(colour.y, colour.z));
}

FN bool traces_shadow(Path path) {
    return path.shadow.pdf > 0.0f;
}

FN Branch traced_branch(Path path) {
    return traces_shadow(path) ? path.shadow : path.onward;
}

// `point` is the pixel's centre on the screen.
FN Path path_from_eye(Sea sea, Camera camera, V2 point, float pitch, float side, Sampler sampler) {
    V2 jitter = sobol_pair(sampler, USE_DIRECTION);
    V3 direction = normalize3(
        screen_ray(camera, point.x + pitch * (jitter.x - 0.5f), point.z + pitch * (jitter.z - 0.5f)));
    Branch none = {direction, v3(0.0f, 0.0f, 0.0f), 0.0f},
           onward = {direction, v3(1.0f, 1.0f, 1.0f), DELTA_PDF};
    Path path = {PATH_READY,
                 0,
                 sampler_advance(sampler),
                 v3(0.0f, camera.height, 0.0f),
                 sea.bounds.eye_rest,
                 1,
                 -1.0f,
                 0.0f,
                 none,
                 onward,
                 side,
                 side < 0.0f ? sobol_pair(sampler, USE_CHOICE).z : 0.5f,
                 v3(0.0f, 0.0f, 0.0f)};
    return path;
}

FN float distance_to_bed(Water water, Path path) {
    float fall = -path.onward.direction.y;
    return fall > 1e-9f ? max_f(path.position.y + water.depth, 0.0f) * fast_rcp(fall) : ENDLESS;
}

FN RaySegment segment_of(Sea sea, Water water, Path path) {
    bool in_air = traces_shadow(path) || path.side > 0.0f;
    float free_path = exponential(path.free_number) * fast_rcp(water.scattering + 1e-20f);
    float limit = in_air ? ENDLESS : min_f(min_f(free_path, distance_to_bed(water, path)), ENDLESS);
    return segment_from(sea, ray_from(path.position, traced_branch(path).direction), in_air ? 1.0f : -1.0f,
                        path.rest, path.rest_known != 0, limit, path.detail);
}

FN int stage_after(Path path, SegmentHit hit) {
    if (traces_shadow(path))
        return hit.on_surface ? PATH_BLOCKED : PATH_IN_SKY;
    if (hit.on_surface)
        return PATH_AT_SURFACE;
    if (path.side > 0.0f)
        return PATH_IN_SKY;
    return hit.distance < ENDLESS ? PATH_IN_WATER : PATH_ENDED;
}

// Once a branch has left the scene or been blocked, the other is traced.
FN Path end_branch(Path path) {
    path.stage = traces_shadow(path) && path.onward.pdf > 0.0f ? PATH_READY : PATH_ENDED;
    path.shadow.pdf = 0.0f;
    return path;
}

// Veach's weight for multiple importance sampling (MIS), given the other strategy's pdf over this one's.
FN float power_heuristic(float pdf_ratio) {
    return fast_rcp(1.0f + pdf_ratio * pdf_ratio);
}

FN Path gather_sky(Path path, V3 radiance, float light_pdf) {
    Branch branch = traced_branch(path);
    // A shadow ray's weight is as if it had been drawn by the surface's pdf.
    float ratio = light_pdf * fast_rcp(branch.pdf);
    float mis_weight = (traces_shadow(path) ? ratio : 1.0f) * power_heuristic(ratio);
    path.light = along(path.light, mul3(branch.weight, radiance), mis_weight);
    return path;
}

// Moves the path to its next vertex. Scattering was paid for by the choice of distance; absorption is not.
FN Path arrive(Water water, Path path, SegmentHit hit) {
    V3 passed = transmitted(water.absorption, path.side < 0.0f ? hit.distance : 0.0f);
    path.onward.weight = mul3(path.onward.weight, passed);
    path.position = hit.position;
    path.rest = hit.rest;
    path.rest_known = hit.on_surface;
    path.detail = hit.detail;
    return path;
}

// Russian roulette. Radiance is denser in the water, so a path there is worth more than its weight.
FN Path depart(Path path) {
    float worth = brightest(path.onward.weight) * (path.side < 0.0f ? WATER_IOR * WATER_IOR : 1.0f);
    float chance = min_f(worth * (path.vertices < 2 ? EARLY_SURVIVAL : LATE_SURVIVAL),
                         path.vertices < LONG_PATH ? 1.0f : LONG_PATH_SURVIVAL);
    bool survives = random_number(path.sampler, USE_ROULETTE) < chance;
    path.onward.weight = scale(path.onward.weight, fast_rcp(max_f(chance, 1e-9f)));
    path.onward.pdf = survives ? max_f(path.onward.pdf, 1e-20f) : 0.0f;
    path.stage = survives || traces_shadow(path) ? PATH_READY : PATH_ENDED;
    path.sampler = sampler_advance(path.sampler);
    path.vertices++;
    return path;
}

FN bool hits_bed(Water water, Path path, SegmentHit hit) {
    return hit.distance >= 0.99999f * distance_to_bed(water, path);
}

FN Path scatter_in_water(Water water, Path path, SegmentHit hit) {
    bool on_bed = hits_bed(water, path, hit);
    path = arrive(water, path, hit);
    // Guiding helps only where the sun's light still comes straight.
    float share = water.guide_share * fast_exp(water.scattering * min_f(path.position.y, 0.0f));
    V2 choice = sobol_pair(path.sampler, USE_CHOICE);
    Deflection turn = deflect(water, path.onward.direction, on_bed, share,
                              sobol_pair(path.sampler, USE_DIRECTION), choice.x);
    V3 albedo = either(on_bed, water.bed, v3(1.0f, 1.0f, 1.0f));
    Branch onward = {turn.direction, mul3(path.onward.weight, albedo), turn.pdf};
    path.onward = onward;
    path.free_number = choice.z;
    path.blur = water.blur;
    // A guided ray weighs little because it is likely to find the sun, so roulette must not see that weight.
    path = depart(path);
    path.onward.weight = scale(path.onward.weight, turn.weight);
    return path;
}

FN float roughness_at(GLOBAL const float *roughnesses, float detail) {
    float place = (fast_log2(detail + 1e-9f) - ROUGHNESS_FIRST) * ROUGHNESS_STEPS;
    place = min_f(max_f(place, 0.0f), ROUGHNESS_ENTRIES - 1.001f);
    return lerp(roughnesses[(int)place], roughnesses[(int)place + 1], place - floor_f(place));
}

// Foam is a diffuse sheet. It lets less out of the water than in, as any boundary between them must.
FN float foam_passes(Boundary boundary) {
    return (1.0f - FOAM_ALBEDO) * min_f(boundary.index * boundary.index, 1.0f);
}

// The share of a ray that leaves in a local direction, per sr.
FN float surface_pdf(Boundary boundary, bool on_foam, V3 way) {
    float share = way.y < 0.0f ? foam_passes(boundary) : 1.0f - foam_passes(boundary);
    return on_foam ? share * abs_f(way.y) * (1.0f / PI) : boundary_pdf(boundary, way);
}

FN float least_mirror_chance(Path path) {
    return path.vertices == 0 ? MIRROR_CHANCE : 0.0f;
}

// About how many times more often a ray is reflected than it would be in nature.
FN float mirror_favour(Path path, Boundary boundary) {
    return max_f(least_mirror_chance(path) * fast_rcp(fresnel_dielectric(boundary.view.y, boundary.index)),
                 1.0f);
}

// Radiance changes by the square of the index as it crosses.
FN float crossing_gain(Boundary boundary, bool crosses) {
    return crosses ? fast_rcp(boundary.index * boundary.index) : 1.0f;
}

// A ray toward the sky. One that could add little is mostly dropped, and otherwise counts for the rest.
FN Branch shadow_branch(Sky sky, GLOBAL const SkyCell *cells, Path path, Boundary boundary, bool on_foam) {
    V3 direction = sample_sky(sky, cells, sobol_pair(path.sampler, USE_SKY),
                              random_number(path.sampler, USE_PICK), random_number(path.sampler, USE_TOSS));
    V3 way = to_local(boundary, direction);
    float favour = on_foam || path.side < 0.0f ? 1.0f : mirror_favour(path, boundary);
    float pdf = favour * surface_pdf(boundary, on_foam, way);
    V3 weight = scale(path.onward.weight, crossing_gain(boundary, path.side < 0.0f) * fast_rcp(favour));
    float chance = min_f(EARLY_SURVIVAL * sky.contrast * pdf * brightest(weight), 1.0f);
    bool is_traced =
        direction.y > 0.0f && way.y * path.side > 0.0f && random_number(path.sampler, USE_SHADOW) < chance;
    Branch shadow = {direction, scale(weight, fast_rcp(max_f(chance, 1e-9f))), is_traced ? pdf : 0.0f};
    return shadow;
}

// `cover` is the share of the surface that foam hides there.
FN Path scatter_at_surface(Sky sky, GLOBAL const SkyCell *cells, Path path, Boundary boundary, float cover) {
    V2 choice = sobol_pair(path.sampler, USE_CHOICE), pair = sobol_pair(path.sampler, USE_DIRECTION);
    // Each half of the choices takes its directions from one half of the pairs, where they stay evenly
    // spread.
    choice.x = 0.5f * choice.x + (pair.x < 0.5f ? 0.0f : 0.5f);
    pair.x = pair.x < 0.5f ? 2.0f * pair.x : 2.0f * pair.x - 1.0f;
    bool on_foam = choice.x < cover;
    path.shadow = shadow_branch(sky, cells, path, boundary, on_foam);

    V3 facet = sample_facet(boundary, pair, random_number(path.sampler, USE_FACET));
    float mirrored = fresnel_dielectric(max_f(dot3(boundary.view, facet), 0.0f), boundary.index);
    mirrored = on_foam ? 1.0f - foam_passes(boundary) : mirrored;
    float chance = max_f(mirrored, least_mirror_chance(path));
    bool crosses = reuse(choice.x, on_foam ? 0.0f : cover, on_foam ? cover : 1.0f) >= chance;
    V3 diffuse = sample_cosine(v3(0.0f, crosses ? -1.0f : 1.0f, 0.0f), pair);
    V3 way = either(on_foam, diffuse, leave_facet(boundary, facet, crosses));

    float share = (crosses ? 1.0f - mirrored : mirrored) * fast_rcp(crosses ? 1.0f - chance : chance);
    float favour = on_foam || crosses ? 1.0f : mirror_favour(path, boundary);
    Branch onward = {to_world(boundary, way),
                     scale(path.onward.weight, share * crossing_gain(boundary, crosses)),
                     favour * surface_pdf(boundary, on_foam, way)};
    path.onward = onward;
    path.side = crosses ? -path.side : path.side;
    path.free_number = choice.z;
    return depart(path);
}

FN Boundary boundary_at(GLOBAL const float *roughnesses, Path path, SegmentHit hit) {
    return boundary_of(path.onward.direction, scale(hit.normal, path.side),
                       path.side > 0.0f ? WATER_IOR : 1.0f / WATER_IOR,
                       max_f(roughness_at(roughnesses, hit.detail), path.blur));
}

#endif
