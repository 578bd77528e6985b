// Nothing but multiply-adds, in CHAINS independent chains a lane. Many chains show a device's arithmetic
// peak; one keeps its queue waiting.
// variant: CHAINS=1 ROUND_STEPS=32
#include "util/lanes.h"

#ifndef CHAINS
#define CHAINS 8
#define ROUND_STEPS 32
#endif

// `sink` is written only for a sum that cannot occur, which the compiler does not know.
KERNEL peak(int rounds, float factor, GLOBAL float *sink) {
    float chains[CHAINS][LANES];
    for (int chain = 0; chain < CHAINS; chain++)
        for (int lane = 0; lane < LANES; lane++)
            chains[chain][lane] = TO_FLOAT(chain + FIRST_LANE + lane);
    for (int round = 0; round < rounds; round++)
        FOR_LANES (lane) {
            UNROLL for (int step = 0; step < ROUND_STEPS * CHAINS; step++) {
                chains[step % CHAINS][lane] = chains[step % CHAINS][lane] * factor + 1.0f;
            }
        }
    float sum = 0.0f;
    for (int chain = 0; chain < CHAINS; chain++)
        for (int lane = 0; lane < LANES; lane++)
            sum += chains[chain][lane];
    if (sum < 0.0f)
        *sink = sum;
}
