// The boundary of air and water: Fresnel's equations on facets whose slopes are Gaussian (Beckmann's).
// A ray that a facet sends through the mean surface the wrong way is mirrored back, so no light is lost, and
// the scattering function times the cosine is itself the pdf of the directions drawn.
#ifndef PATH_DIELECTRIC_H
#define PATH_DIELECTRIC_H

#include "path/sampler.h"
#include "util/optics.h"

#define ROOT_PI 1.77245385f

// A boundary as one ray sees it. Local vectors have y along the normal, and x toward the viewer.
STRUCT(Boundary) {
    V3 normal, tangent, binormal;
    V3 view;         // local, back along the ray
    float index;     // of the far side over that of the near side
    float roughness; // the facets' RMS slope, which is the unit of their tilts
    float horizon;   // a facet that tilts this far from the viewer is edge-on
    // Facets that tilt further than that toward the viewer stand out, with this share and narrowness.
    float proud_share, proud_narrowness;
};

// `normal` faces the ray.
FN Boundary boundary_of(V3 direction, V3 normal, float index, float roughness) {
    float facing = -dot3(direction, normal);
    V3 sideways = scale(along(direction, normal, facing), -1.0f);
    sideways.x += 1e-12f;
    Boundary boundary;
    boundary.normal = normal;
    V3 t = boundary.tangent = normalize3(sideways);
    boundary.binormal =
        v3(t.y * normal.z - t.z * normal.y, t.z * normal.x - t.x * normal.z, t.x * normal.y - t.y * normal.x);
    boundary.view = v3(dot3(sideways, t), max_f(facing, 1e-4f), 0.0f);
    boundary.index = index;
    boundary.roughness = roughness;
    float a = boundary.horizon = min_f(boundary.view.y * fast_rcp(boundary.view.x * roughness), 1e4f);
    boundary.proud_narrowness = 1.0f + a * (ROOT_PI + 1.3f * a);
    float proud = 0.5f * fast_exp(-min_f(a * a, 40.0f)) * fast_rcp(boundary.proud_narrowness);
    boundary.proud_share = proud * fast_rcp(proud + ROOT_PI * a);
    return boundary;
}

FN V3 to_local(Boundary boundary, V3 world) {
    return v3(dot3(world, boundary.tangent), dot3(world, boundary.normal), dot3(world, boundary.binormal));
}

FN V3 to_world(Boundary boundary, V3 local_way) {
    V3 level = along(scale(boundary.tangent, local_way.x), boundary.binormal, local_way.z);
    return normalize3(along(level, boundary.normal, local_way.y));
}

// Smith's visible facets have tilts x of pdf (horizon + x) exp(-x^2). That is a Gaussian whose averted
// facets are partly turned round, plus the proud ones, for which a Rayleigh distribution is a close fit.
FN V3 sample_facet(Boundary boundary, V2 pair, float number) {
    float radius = fast_sqrt(exponential(pair.x)), angle = 2.0f * PI * (pair.z - 0.5f);
    float x = radius * fast_cos(angle), share = boundary.proud_share;
    x = reuse(number, share, 1.0f) * boundary.horizon < -x ? -x : x;
    float proud = exponential(reuse(number, 0.0f, share)) * fast_rcp(boundary.proud_narrowness);
    x = number < share ? boundary.horizon + fast_sqrt(proud) : x;
    return normalize3(v3(boundary.roughness * x, 1.0f, boundary.roughness * radius * fast_sin(angle)));
}

// Per sr, of a local unit normal.
FN float facet_pdf(Boundary boundary, V3 facet) {
    float upright = max_f(facet.y, 1e-4f), unit_tilt = fast_rcp(upright * boundary.roughness);
    float x = facet.x * unit_tilt, z = facet.z * unit_tilt, a = boundary.horizon;
    float usual = clamp01(0.5f + 0.5f * x * fast_rcp(a)) * (2.0f / ROOT_PI) * fast_exp(-x * x - z * z);
    float beyond = max_f(x - a, 0.0f) * boundary.proud_narrowness;
    float proud = 2.0f * beyond * fast_exp(-beyond * max_f(x - a, 0.0f) - z * z);
    return (usual * (1.0f - boundary.proud_share) + proud * boundary.proud_share) * (1.0f / ROOT_PI) *
           unit_tilt * unit_tilt * fast_rcp(upright);
}

// The local direction in which a facet sends the ray, on the proper side.
FN V3 leave_facet(Boundary boundary, V3 facet, bool crosses) {
    V3 through = refracted(boundary.view, facet, boundary.index), back = reflected(boundary.view, facet);
    return v3(crosses ? through.x : back.x, crosses ? -abs_f(through.y) : abs_f(back.y),
              crosses ? through.z : back.z);
}

FN float unmirrored_pdf(Boundary boundary, V3 way, bool crosses) {
    float index = crosses ? boundary.index : 1.0f;
    V3 between = along(boundary.view, way, index);
    float inverse = fast_rsqrt(dot3(between, between) + 1e-12f);
    V3 facet = scale(between, between.y < 0.0f ? -inverse : inverse);
    float in = dot3(boundary.view, facet), out = dot3(way, facet);
    float mirrored = fresnel_dielectric(max_f(in, 0.0f), boundary.index);
    float share = crosses ? (1.0f - mirrored) * max_f(-out, 0.0f) : mirrored * max_f(out, 0.0f);
    return facet_pdf(boundary, facet) * share * (index * inverse) * (index * inverse);
}

// The share of the ray that leaves in a local direction, per sr.
FN float boundary_pdf(Boundary boundary, V3 way) {
    return unmirrored_pdf(boundary, way, way.y < 0.0f) +
           unmirrored_pdf(boundary, v3(way.x, -way.y, way.z), way.y < 0.0f);
}

#endif
