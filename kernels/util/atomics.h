// Atomic updates of a word that a group shares. A group of one needs no atomics, and its loops then
// vectorize.
#ifndef UTIL_ATOMICS_H
#define UTIL_ATOMICS_H

#if GROUP_SIZE == 1
// Returns the word as it was.
FN U32 shared_add(LOCAL U32 *word, U32 amount) {
    *word += amount;
    return *word - amount;
}

FN void shared_max(LOCAL U32 *word, U32 value) {
    *word = *word > value ? *word : value;
}

FN void shared_min(LOCAL U32 *word, U32 value) {
    *word = *word < value ? *word : value;
}

FN void shared_or(LOCAL U32 *word, U32 bits) {
    *word |= bits;
}
#else
#define shared_add atomic_add
#define shared_max atomic_max
#define shared_min atomic_min
#define shared_or atomic_or
#endif

#endif
