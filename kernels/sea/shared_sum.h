// A few rays cannot fill a GPU, and each would wait on its own long sum of waves. So RAY_SLICES items take
// the same steps along each ray, and sum a slice of the waves each.
#ifndef SEA_SHARED_SUM_H
#define SEA_SHARED_SUM_H

#include "sea/sum_lanes.h"
#include "util/atomics.h"

#define GROUP_RAYS (GROUP_SIZE / RAY_SLICES)

STRUCT(SharedSum) {
    SurfaceLanes parts[GROUP_SIZE];
    U32 is_wanted;
};

// The whole group must call this. Only rays that want a surface get one; returns whether any did.
FN bool sum_together(Sea sea, LOCAL SharedSum *sum, bool wants, const V2Lanes *rests, const float *ranges,
                     SurfaceLanes *surfaces) {
    if (ITEM == 0)
        sum->is_wanted = 0u;
    GROUP_BARRIER();
    if (wants) {
        sum_slice(sea, rests, ranges, ITEM / GROUP_RAYS, RAY_SLICES, surfaces);
        sum->parts[ITEM] = *surfaces;
        if (ITEM < GROUP_RAYS)
            shared_or(&sum->is_wanted, 1u);
    }
    GROUP_BARRIER();
    bool is_wanted = sum->is_wanted != 0u;
    if (wants)
        join_slices(&sum->parts[ITEM % GROUP_RAYS], RAY_SLICES, surfaces);
    GROUP_BARRIER();
    return is_wanted;
}

#endif
