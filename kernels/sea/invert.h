// From a world point to the rest point whose water is there.
#ifndef SEA_INVERT_H
#define SEA_INVERT_H

#include "sea/surface.h"
#include "util/lanes.h"

DECLARE_LANES(Surface, surface)

#define INVERT_STEPS 48
// m: as near as floats allow, and near enough to start a ray.
#define INVERT_EXACTLY 1e-6f
#define INVERT_ROUGHLY 3.16e-4f

// The next move of the rest point, when its water lies `miss` beyond the target. This is Newton's step,
// damped by the miss so that it stays short at a cusp, where the Jacobian is singular.
FN V2 invert_step(Surface surface, V2 miss, float pinch_curvature) {
    float mean = 0.5f * (surface.jxx + surface.jzz);
    float least_stretch = mean - length2(v2(surface.jxx - mean, surface.jxz));
    float damping = max_f(fast_sqrt(length2(miss) * pinch_curvature) - least_stretch, 0.0f) + 1e-6f;
    float xx = surface.jxx + damping, zz = surface.jzz + damping;
    float inverse = fast_rcp(max_f(xx * zz - surface.jxz * surface.jxz, 1e-12f));
    return scale2(v2(surface.jxz * miss.z - zz * miss.x, surface.jxz * miss.x - xx * miss.z), inverse);
}

// Steps each rest point whose water is further than `tolerance` from its level point. False if none is.
FN bool step_inversions(const V2Lanes *points, const SurfaceLanes *surfaces, float pinch_curvature,
                        float tolerance, V2Lanes *rests) {
    int astray = 0;
    FOR_LANES (lane) {
        Surface surface = get_surface(surfaces, lane);
        V2 rest = get_v2(rests, lane), miss = along2(add2(rest, surface.shift), get_v2(points, lane), -1.0f);
        bool off = length2(miss) > tolerance;
        put_v2(rests, lane, along2(rest, invert_step(surface, miss, pinch_curvature), off ? 1.0f : 0.0f));
        astray |= off;
    }
    return astray != 0;
}

#endif
