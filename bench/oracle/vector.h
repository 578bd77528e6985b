// Three doubles: a point, a direction or a colour.
#pragma once

#include <math.h>

typedef struct Vector {
    double x, y, z;
} Vector;

static inline Vector vector_scale(Vector v, double factor) {
    return (Vector){v.x * factor, v.y * factor, v.z * factor};
}

// a + b * factor
static inline Vector vector_add_scaled(Vector a, Vector b, double factor) {
    return (Vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline Vector vector_mix(Vector a, Vector b, double share) {
    return vector_add_scaled(vector_scale(a, 1 - share), b, share);
}

static inline double vector_dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector vector_cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline Vector vector_unit(Vector v) {
    return vector_scale(v, 1 / sqrt(vector_dot(v, v)));
}

// 0 at `from` and 1 at `to`, whichever is the larger.
static inline double smooth_step(double from, double to, double value) {
    const double t = (value - from) / (to - from);
    if (t <= 0 || t >= 1)
        return t <= 0 ? 0 : 1;
    return t * t * (3 - 2 * t);
}
