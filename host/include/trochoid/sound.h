// The surf, computed from the same sea as the picture.
#ifndef TROCHOID_SOUND_H
#define TROCHOID_SOUND_H

#include "render.h"

enum { TRC_SOUND_RATE = 48000, TRC_MAX_SOUND_RATE = 768000, TRC_MAX_SOUND_BLOCK = 1 << 22 };

// Sample n sounds at n / rate seconds, whatever block it is asked for in.
typedef struct trc_sound_block {
    int64_t first; // may be negative
    int count;     // from 1 to TRC_MAX_SOUND_BLOCK
    int rate;      // samples a second
} trc_sound_block;

// Returns `count` pairs of left and right, each within -1 to 1. The renderer owns them, until its next
// trc_sound. To play sound while frames are drawn, give it a renderer of its own.
TRC_API const float *trc_sound(trc_renderer *renderer, const trc_scene *scene, const trc_sound_block *block,
                               trc_error *error);

#endif
