// What comes before the user's shader once it is GLSL: Metal's library, under the names that the translation
// gives, and the guard on loops.
#extension GL_EXT_scalar_block_layout : require
#if ON_CPU
#extension GL_KHR_shader_subgroup_ballot : require
#endif
#include "raster/layout.h"

#define IS_FRAGMENT (STAGE == STAGE_SHADE || STAGE == STAGE_BACKGROUND)

// Noise at thousands of cycles a second needs each product rounded.
#if STAGE == STAGE_SOUND
#define TRC_SOUND_PRECISE precise
#else
#define TRC_SOUND_PRECISE
#endif

#define TRC_SHORT_TABLE layout(std430, binding = BINDING_USER_SHORT_TABLE) uniform
#define TRC_LONG_TABLE layout(std430, binding = BINDING_USER_LONG_TABLE) readonly buffer

struct mtl_Uniforms {
    vec2 mtl_resolution;
    float mtl_time;
    float mtl_timeDelta;
    vec2 mtl_mouse;
    uint mtl_frame;
    uint mtl_pad;
};

#define OUTPUTS (STAGE == STAGE_SCREEN || STAGE == STAGE_BACKGROUND ? BINDING_USER_BACKGROUND_OUTPUTS : BINDING_USER_OUTPUTS)
layout(std430, binding = OUTPUTS) buffer trc_outputs {
    coherent volatile int trc_endless_line; // negative until a loop has run out of turns
#if STAGE == STAGE_SOUND
    vec2 trc_samples[USER_SOUND_SAMPLES]; // each starts as its time
#endif
};

int trc_turns = 0;

// Once one loop has run out of turns, the rest of the frame must soon end too.
#if ON_CPU
// A CPU's lanes pay for a branch that none takes, so it looks once, before any loop.
int trc_last_line = 0;

void trc_begin() {
    // lavapipe's lanes outside a triangle load 0, yet run every loop, as derivatives need them to.
#if IS_FRAGMENT
    int line = subgroupBroadcastFirst(trc_endless_line);
#else
    int line = trc_endless_line;
#endif
    trc_turns = line < 0 ? 0 : USER_LOOP_TURNS + 1;
}

bool trc_turn(int line) {
    trc_last_line = ++trc_turns == USER_LOOP_TURNS ? line : trc_last_line;
    return trc_turns < USER_LOOP_TURNS;
}

void trc_end() {
    if (trc_last_line != 0)
        trc_endless_line = trc_last_line;
}
#else
// On a GPU, that look would slow every pixel. So only a long loop looks, now and then.
void trc_begin() {}

bool trc_turn(int line) {
    if ((++trc_turns & 255) != 0)
        return true;
    if (trc_endless_line < 0) {
        if (trc_turns < USER_LOOP_TURNS)
            return true;
        trc_endless_line = line;
    }
    trc_turns--;
    return false;
}

void trc_end() {}
#endif

#define mtl_M_PI_F 3.14159265358979
#define mtl_M_PI_H mtl_M_PI_F
#define mtl_M_PI_2_F 1.57079632679490
#define mtl_M_PI_4_F 0.785398163397448
#define mtl_M_1_PI_F 0.318309886183791
#define mtl_M_2_PI_F 0.636619772367581
#define mtl_M_E_F 2.71828182845905
#define mtl_M_LN2_F 0.693147180559945
#define mtl_M_LN10_F 2.30258509299405
#define mtl_M_LOG2E_F 1.44269504088896
#define mtl_M_SQRT2_F 1.41421356237310
#define mtl_M_SQRT1_2_F 0.707106781186548
#define mtl_FLT_MAX 3.402823466e38
#define mtl_MAXFLOAT mtl_FLT_MAX
#define mtl_FLT_MIN 1.175494351e-38
#define mtl_FLT_EPSILON 1.192092896e-7
#define mtl_INFINITY uintBitsToFloat(0x7f800000u)

// Each defines a function for a type T, with S its scalar. A vector's also takes scalars, as Metal's does.
#define ONE(T, name, value) T name(T x) { return value; }
#define TWO(T, name, value) T name(T x, T y) { return value; }
#define THREE(T, name, value) T name(T x, T y, T z) { return value; }
#define WIDEN_TWO(R, T, S, name) \
    R name(T x, S y) { return name(x, T(y)); } \
    R name(S x, T y) { return name(T(x), y); }
#define WIDEN_THREE(T, S, name) \
    T name(T x, T y, S z) { return name(x, y, T(z)); } \
    T name(T x, S y, T z) { return name(x, T(y), z); } \
    T name(S x, T y, T z) { return name(T(x), y, z); } \
    T name(T x, S y, S z) { return name(x, T(y), T(z)); } \
    T name(S x, T y, S z) { return name(T(x), y, T(z)); } \
    T name(S x, S y, T z) { return name(T(x), T(y), z); }

#if IS_FRAGMENT
#define SLOPE(function, x) function(x)
void mtl_discard_fragment() { trc_end(); discard; }
#else
#define SLOPE(function, x) (0.0 * x)
void mtl_discard_fragment() {}
#endif

#define ORDERED(T, B) \
    TWO(T, mtl_min, min(x, y)) TWO(T, mtl_max, max(x, y)) THREE(T, mtl_clamp, min(max(x, y), z)) \
    THREE(T, mtl_min3, min(min(x, y), z)) THREE(T, mtl_max3, max(max(x, y), z)) \
    T mtl_select(T x, T y, B z) { return mix(x, y, z); }

// GLSL leaves a negative base, a falling smoothstep and a large tanh undefined.
#define REAL(T, B) \
    ORDERED(T, B) \
    ONE(T, mtl_sin, sin(x)) ONE(T, mtl_cos, cos(x)) ONE(T, mtl_tan, tan(x)) \
    ONE(T, mtl_asin, asin(x)) ONE(T, mtl_acos, acos(x)) ONE(T, mtl_atan, atan(x)) TWO(T, mtl_atan2, atan(x, y)) \
    ONE(T, mtl_sinh, sinh(x)) ONE(T, mtl_cosh, cosh(x)) ONE(T, mtl_tanh, tanh(clamp(x, -10.0, 10.0))) \
    ONE(T, mtl_asinh, asinh(x)) ONE(T, mtl_acosh, acosh(x)) ONE(T, mtl_atanh, atanh(x)) \
    ONE(T, mtl_sinpi, sin(mtl_M_PI_F * x)) ONE(T, mtl_cospi, cos(mtl_M_PI_F * x)) \
    ONE(T, mtl_exp, exp(x)) ONE(T, mtl_exp2, exp2(x)) ONE(T, mtl_exp10, exp(mtl_M_LN10_F * x)) \
    ONE(T, mtl_log, log(x)) ONE(T, mtl_log2, log2(x)) ONE(T, mtl_log10, log(x) / mtl_M_LN10_F) \
    ONE(T, mtl_sqrt, sqrt(x)) ONE(T, mtl_rsqrt, inversesqrt(x)) TWO(T, mtl_divide, x / y) \
    ONE(T, mtl_abs, abs(x)) ONE(T, mtl_fabs, abs(x)) ONE(T, mtl_sign, sign(x)) \
    ONE(T, mtl_floor, floor(x)) ONE(T, mtl_ceil, ceil(x)) ONE(T, mtl_trunc, trunc(x)) ONE(T, mtl_fract, fract(x)) \
    ONE(T, mtl_rint, roundEven(x)) ONE(T, mtl_round, sign(x) * floor(abs(x) + 0.5)) \
    ONE(T, mtl_saturate, clamp(x, 0.0, 1.0)) ONE(T, mtl_normalize, normalize(x)) \
    ONE(T, mtl_dfdx, SLOPE(dFdx, x)) ONE(T, mtl_dfdy, SLOPE(dFdy, x)) ONE(T, mtl_fwidth, SLOPE(fwidth, x)) \
    TWO(T, mtl_fmin, min(x, y)) TWO(T, mtl_fmax, max(x, y)) TWO(T, mtl_step, step(x, y)) \
    TWO(T, mtl_fmod, x - y * trunc(x / y)) TWO(T, mtl_powr, pow(x, y)) TWO(T, mtl_reflect, reflect(x, y)) \
    TWO(T, mtl_copysign, mix(-abs(x), abs(x), B(step(0.0, y)))) \
    TWO(T, mtl_pow, pow(abs(x), y) * mix(T(1.0), sign(x), B(step(1.0, mod(y, 2.0)) * step(fract(y), T(0.0))))) \
    THREE(T, mtl_mix, x + (y - x) * z) THREE(T, mtl_fma, fma(x, y, z)) \
    THREE(T, mtl_faceforward, faceforward(x, y, z)) \
    T mtl_smoothstep(T x, T y, T z) { T t = clamp((z - x) / (y - x), 0.0, 1.0); return t * t * (3.0 - 2.0 * t); } \
    T mtl_refract(T x, T y, float z) { return refract(x, y, z); } \
    T mtl_sincos(T x, out T y) { y = cos(x); return sin(x); } \
    T mtl_modf(T x, out T y) { return modf(x, y); } \
    B mtl_isnan(T x) { return isnan(x); } \
    B mtl_isinf(T x) { return isinf(x); } \
    float mtl_dot(T x, T y) { return dot(x, y); } \
    float mtl_length(T x) { return length(x); } \
    float mtl_length_squared(T x) { return dot(x, x); } \
    float mtl_distance(T x, T y) { return distance(x, y); } \
    float mtl_distance_squared(T x, T y) { return dot(x - y, x - y); }

#define COMPARE(T, B, name, value) B name(T x, T y) { return value; }
#define COMPARE_SCALARS(T) \
    COMPARE(T, bool, trc_less, x < y) COMPARE(T, bool, trc_at_most, x <= y) COMPARE(T, bool, trc_same, x == y) \
    COMPARE(T, bool, trc_more, x > y) COMPARE(T, bool, trc_at_least, x >= y) COMPARE(T, bool, trc_other, x != y)
#define COMPARE_PARTS(T, S, B, name, function) COMPARE(T, B, name, function(x, y)) WIDEN_TWO(B, T, S, name)

#define VECTOR(T, S, B) \
    WIDEN_TWO(T, T, S, mtl_min) WIDEN_TWO(T, T, S, mtl_max) WIDEN_THREE(T, S, mtl_clamp) \
    T mtl_select(T x, T y, bool z) { return z ? y : x; } \
    COMPARE_PARTS(T, S, B, trc_less, lessThan) COMPARE_PARTS(T, S, B, trc_at_most, lessThanEqual) \
    COMPARE_PARTS(T, S, B, trc_more, greaterThan) COMPARE_PARTS(T, S, B, trc_at_least, greaterThanEqual) \
    COMPARE_PARTS(T, S, B, trc_same, equal) COMPARE_PARTS(T, S, B, trc_other, notEqual)

#define NUMBERS(T, I, U, B, as_real, as_signed, as_unsigned) \
    REAL(T, B) ORDERED(I, B) ORDERED(U, B) ONE(I, mtl_abs, abs(x)) \
    T as_real(I x) { return intBitsToFloat(x); } \
    T as_real(U x) { return uintBitsToFloat(x); } \
    I as_signed(T x) { return floatBitsToInt(x); } \
    I as_signed(U x) { return I(x); } \
    U as_unsigned(T x) { return floatBitsToUint(x); } \
    U as_unsigned(I x) { return U(x); }

#define VECTORS(T, I, U, B, M) \
    NUMBERS(T, I, U, B, trc_as_##T, trc_as_##I, trc_as_##U) \
    VECTOR(T, float, B) VECTOR(I, int, B) VECTOR(U, uint, B) \
    WIDEN_TWO(T, T, float, mtl_pow) WIDEN_TWO(T, T, float, mtl_powr) WIDEN_TWO(T, T, float, mtl_fmod) \
    WIDEN_TWO(T, T, float, mtl_fmin) WIDEN_TWO(T, T, float, mtl_fmax) WIDEN_TWO(T, T, float, mtl_step) \
    WIDEN_THREE(T, float, mtl_mix) WIDEN_THREE(T, float, mtl_smoothstep) WIDEN_THREE(T, float, mtl_fma) \
    bool mtl_any(B x) { return any(x); } \
    bool mtl_all(B x) { return all(x); } \
    M mtl_transpose(M x) { return transpose(x); } \
    float mtl_determinant(M x) { return determinant(x); }

NUMBERS(float, int, uint, bool, trc_as_float, trc_as_int, trc_as_uint)
COMPARE_SCALARS(float) COMPARE_SCALARS(int) COMPARE_SCALARS(uint)
ONE(bool, mtl_any, x) ONE(bool, mtl_all, x)
VECTORS(vec2, ivec2, uvec2, bvec2, mat2)
VECTORS(vec3, ivec3, uvec3, bvec3, mat3)
VECTORS(vec4, ivec4, uvec4, bvec4, mat4)
TWO(vec3, mtl_cross, cross(x, y))

float trc_exact_dot(vec2 x, vec2 y) { precise float sum = x.x * y.x + x.y * y.y; return sum; }
float trc_exact_dot(vec3 x, vec3 y) { precise float sum = trc_exact_dot(x.xy, y.xy) + x.z * y.z; return sum; }
float trc_exact_dot(vec4 x, vec4 y) { precise float sum = trc_exact_dot(x.xyz, y.xyz) + x.w * y.w; return sum; }
