// Fresnel's and Snell's laws. `index` is the far side's index of refraction over the near side's.
#ifndef UTIL_OPTICS_H
#define UTIL_OPTICS_H

#include "util/vector.h"

#define WATER_IOR 1.333f
#define WATER_F0 0.02f // the share that water mirrors, square on

// Schlick's Fresnel: the share of light that water mirrors, by 1 less the cosine to its normal.
FN float fresnel_of_grazing(float grazing) {
    float squared = grazing * grazing;
    return WATER_F0 + ((1.0f - WATER_F0) * grazing) * (squared * squared);
}

FN float fresnel_schlick(float facing) {
    return fresnel_of_grazing(ramp(facing, -1.0f, 1.0f));
}

// The cosine of the refracted ray, or 0 where all is reflected.
FN float refracted_cosine(float cosine, float index) {
    return fast_sqrt(max_f(1.0f - (1.0f - cosine * cosine) * fast_rcp(index * index), 0.0f));
}

// The share of unpolarized light that is reflected.
FN float fresnel_dielectric(float cosine, float index) {
    float inner = refracted_cosine(cosine, index);
    float s = (cosine - index * inner) * fast_rcp(cosine + index * inner + 1e-20f);
    float p = (index * cosine - inner) * fast_rcp(index * cosine + inner + 1e-20f);
    return inner > 0.0f ? 0.5f * (s * s + p * p) : 1.0f;
}

// `view` and `normal` are on the same side.
FN V3 refracted(V3 view, V3 normal, float index) {
    float cosine = dot3(view, normal), inverse = fast_rcp(index);
    return along(scale(view, -inverse), normal, cosine * inverse - refracted_cosine(cosine, index));
}

FN V3 reflected(V3 view, V3 normal) {
    return along(scale(view, -1.0f), normal, 2.0f * dot3(view, normal));
}

#endif
