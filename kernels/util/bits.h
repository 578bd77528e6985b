// Reading a word as a set of bits.
#ifndef UTIL_BITS_H
#define UTIL_BITS_H

// 32 if no bit is set.
FN int lowest_bit(U32 bits) {
    return count_bits(~bits & (bits - 1u));
}

#endif
