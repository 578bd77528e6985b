// Variants of the kernels for `trochoid profile`. With PROFILE at its default, they compile to nothing.
#ifndef TRACE_PROFILE_H
#define TRACE_PROFILE_H

#include "looks/hit.h"

#define PROFILE_OFF 0
#define PROFILE_SEARCH 1 // hits are found, and hardly shaded
#define PROFILE_WORK 2   // evaluations of the surface are tallied: see profile_tally.h

#ifndef PROFILE
#define PROFILE PROFILE_OFF
#endif

// Uses what shading would, so that the compiler drops none of the search.
FN V3 unshaded_colour(Hit hit) {
    return along(add(hit.normal, hit.position), hit.look, hit.range + hit.foam_amount);
}

#endif
