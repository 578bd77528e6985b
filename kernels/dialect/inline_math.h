// Maths without calls or branches, for OpenCL on a CPU: a call to a built-in keeps a loop scalar.
#define rounded_product(a, b) __builtin_fmaf(a, b, 0.0f)
#define abs_f __builtin_fabsf
#define floor_f __builtin_floorf
#define fast_sqrt __builtin_sqrtf
#define fast_rsqrt(x) (1.0f / __builtin_sqrtf(x))
#define fast_rcp(x) (1.0f / (x))

FN float min_f(float a, float b) {
    return a < b ? a : b;
}

FN float max_f(float a, float b) {
    return a > b ? a : b;
}

FN float clamp01(float x) {
    return min_f(max_f(x, 0.0f), 1.0f);
}

// Added to a float, it leaves the nearest integer in the low bits.
#define ROUNDER 12582912.0f

// Each is a polynomial in the angle's distance from a multiple of pi, negated for odd multiples.
FN float fast_sin(float angle) {
    float turns = angle * 0.318309886f + ROUNDER;
    float x = angle - (turns - ROUNDER) * 3.14159265f, xx = x * x;
    float sine = x * (0.99999662f + xx * (-0.16664828f + xx * (0.00830632f + xx * -0.00018363f)));
    return bits_float(float_bits(sine) ^ (float_bits(turns) << 31));
}

FN float fast_cos(float angle) {
    float turns = angle * 0.318309886f + ROUNDER;
    float x = angle - (turns - ROUNDER) * 3.14159265f, xx = x * x;
    float cosine =
        0.99999995f + xx * (-0.49999905f + xx * (0.04166358f + xx * (-0.00138537f + xx * 2.3154e-5f)));
    return bits_float(float_bits(cosine) ^ (float_bits(turns) << 31));
}

// Stops at 2^-100, since subnormal results are slow.
FN float fast_exp2(float power) {
    float bounded = min_f(max_f(power, -100.0f), 127.0f), whole = bounded + ROUNDER;
    float x = bounded - (whole - ROUNDER);
    float part = 1.0f + x * (0.69314697f +
                             x * (0.24022120f + x * (0.05550713f + x * (0.00967554f + x * 0.00132765f))));
    return bits_float(float_bits(part) + (float_bits(whole) << 23));
}

// The series of atanh, on a mantissa between sqrt(1/2) and sqrt(2).
FN float fast_log2(float value) {
    int exponent = (int)(float_bits(value) - 0x3f3504f3u) >> 23;
    float mantissa = bits_float(float_bits(value) - ((U32)exponent << 23));
    float z = (mantissa - 1.0f) / (mantissa + 1.0f), zz = z * z;
    return (float)exponent + z * (2.88539129f + zz * (0.96147063f + zz * 0.59897388f));
}
