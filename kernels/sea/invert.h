// From a world point to the rest point whose water is there.
#ifndef SEA_INVERT_H
#define SEA_INVERT_H

#include "sea/waves.h"

#define INVERT_STEPS 48
#define INVERT_TOLERANCE 1e-6f // m

// The next move of the rest point, when its water lies `miss` beyond the target. This is Newton's step,
// damped by the miss so that it stays short at a cusp, where the Jacobian is singular.
FN V2 invert_step(Surface surface, V2 miss, float pinch_bend) {
    float mean = 0.5f * (surface.jxx + surface.jzz);
    float least_stretch = mean - length2(v2(surface.jxx - mean, surface.jxz));
    float damping = max_f(fast_sqrt(length2(miss) * pinch_bend) - least_stretch, 0.0f) + 1e-6f;
    float xx = surface.jxx + damping, zz = surface.jzz + damping;
    float inverse = fast_rcp(max_f(xx * zz - surface.jxz * surface.jxz, 1e-12f));
    return scale2(v2(surface.jxz * miss.z - zz * miss.x, surface.jxz * miss.x - xx * miss.z), inverse);
}

#endif
