// What sound.cl is asked and answers, shared with the host.
#ifndef SHARED_SOUND_PLAN_H
#define SHARED_SOUND_PLAN_H

#include "util/vector.h"

// The surf is heard at three points across the view, left to right, and the swell at one nearer.
#define SURF_EARS 3
#define EARS 4

STRUCT(SoundPlan) {
    I64 first;       // the launch's first sample, counted from time 0
    I64 loop;        // samples; read only where LOOPS is 1
    U64 sample_part; // 2^64 / rate
    int rate;        // samples a second
    int count;       // samples in the launch
    int place;       // of its first, in the buffer
    int waves;
    V2 ears[EARS]; // rest points, from the eye
    float height, foam, volume;
    float padding;
};

ALIGNED_STRUCT(Stereo, 8) {
    float left, right;
};

#endif
