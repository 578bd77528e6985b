// From pixels to rays, and from colours to pixels.
#ifndef UTIL_CANVAS_H
#define UTIL_CANVAS_H

#include "shared/view.h"
#include "util/lanes.h"

// A kernel compiled with this set spends nothing on averaging.
#ifndef ONE_SAMPLE
#define ONE_SAMPLE 0
#endif

// A pixel's mean colour over the samples so far.
ALIGNED_STRUCT(Mean, 16) {
    V3 colour;
    float padding;
};

FN float screen_x(Canvas canvas, int column) {
    return canvas.x_first + canvas.pitch * (float)column;
}

FN float screen_y(Canvas canvas, int row) {
    return canvas.y_first + canvas.pitch * (float)row;
}

// Not a unit vector: its forward part is 1.
FN V3 screen_ray(Camera camera, float x, float y) {
    return along(along(camera.forward, camera.right, x), camera.up, y);
}

FN V3 clamp_colour(V3 colour) {
    return v3(clamp01(colour.x), clamp01(colour.y), clamp01(colour.z));
}

#define OPAQUE_BIAS 46080.0f

// Red in the lowest byte. With OPAQUE_BIAS, the floats' exponents sum to an alpha of 255.
FN U32 pack_colour(V3 clamped) {
    U32 red = float_bits(clamped.x * 255.0f + ROUND_UNSIGNED),
        green = float_bits(clamped.y * 255.0f + ROUND_UNSIGNED);
    return red + green * 256u + float_bits(clamped.z * 255.0f + (ROUND_UNSIGNED + OPAQUE_BIAS)) * 65536u;
}

FN int pixel_index(Canvas canvas, int column, int row) {
    return (canvas.first_line_row - row) * canvas.width + column;
}

// Stores each lane's sample at its index, unless that is negative. `means` is used only with several samples.
FN void store_samples(Canvas canvas, GLOBAL U32 *pixels, GLOBAL Mean *means, const int *indices,
                      const V3Lanes *colours) {
    if (ONE_SAMPLE || canvas.samples == 1) {
        FOR_LANES (lane)
            if (indices[lane] >= 0)
                pixels[indices[lane]] = pack_colour(clamp_colour(get_v3(colours, lane)));
        return;
    }
    FOR_LANES (lane) {
        if (indices[lane] < 0)
            continue;
        Mean mean = {clamp_colour(get_v3(colours, lane)), 0.0f};
        if (canvas.taken > 0) {
            Mean earlier = means[indices[lane]];
            mean.colour = lerp3(earlier.colour, mean.colour, fast_rcp((float)(canvas.taken + 1)));
        }
        if (canvas.taken + 1 < canvas.samples)
            means[indices[lane]] = mean;
        else
            pixels[indices[lane]] = pack_colour(mean.colour);
    }
}

#endif
