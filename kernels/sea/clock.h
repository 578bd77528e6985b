// Phases for items that each have their own place and time. A float would lose them within minutes, so they
// are kept as 64-bit fractions of a turn, which wrap by themselves.
#ifndef SEA_CLOCK_H
#define SEA_CLOCK_H

// Metres and seconds carry this many binary places; turns a metre and turns a second carry the rest of 64.
#define FIXED_PLACES 24

// A place, relative to the eye, and a time.
STRUCT(FixedPoint) {
    I64 x, z, time;
};

// How fast a wave's phase turns along each of those.
STRUCT(WaveRates) {
    U64 x, z, time;
};

FN float fixed_to_float(I64 value) {
    return (float)value * (1.0f / (float)(1 << FIXED_PLACES));
}

// In radians, within half a turn of zero.
FN float angle_at(WaveRates rates, FixedPoint point) {
    U64 turns = rates.x * (U64)point.x + rates.z * (U64)point.z + rates.time * (U64)point.time;
    return (float)(int)(U32)(turns >> 32) * (6.28318531f / 4294967296.0f);
}

#endif
