// The looks, and what each asks of the sea. These are macros so that every dialect, and #if, can read them.
#ifndef SHARED_LOOK_H
#define SHARED_LOOK_H

#define LOOK_LIT 0    // shades by slope alone
#define LOOK_MIRROR 1 // reflects the sky
#define LOOK_OCEAN 2  // adds foam, and light through crests
#define LOOK_MESH 3
#define LOOK_POND 4
#define LOOK_DAYLIGHT 5

#define TRAIT_KILN 1         // the Metal shader's palette, and its haze, which hides all water past 64 m
#define TRAIT_EXACT_NORMAL 2 // in place of the Metal shader's approximation
#define TRAIT_REST_POINT 4   // it is told the rest point of each hit
#define TRAIT_FOAM 8
#define TRAIT_WHITECAPS 16 // its foam lingers behind breaking crests, and does not follow the squeeze
#define TRAIT_DAY_SKY 32   // with the scene's clouds

// clang-format off
#define LOOK_TRAITS(look) (                                                                     \
    (look) == LOOK_LIT    ? TRAIT_KILN :                                                        \
    (look) == LOOK_MIRROR ? TRAIT_KILN :                                                        \
    (look) == LOOK_OCEAN  ? TRAIT_KILN | TRAIT_FOAM :                                           \
    (look) == LOOK_MESH   ? TRAIT_EXACT_NORMAL | TRAIT_REST_POINT :                             \
    (look) == LOOK_POND   ? TRAIT_EXACT_NORMAL | TRAIT_DAY_SKY :                                \
    /* LOOK_DAYLIGHT */     TRAIT_EXACT_NORMAL | TRAIT_REST_POINT | TRAIT_DAY_SKY | TRAIT_FOAM | TRAIT_WHITECAPS)
// clang-format on
#define LOOK_HAS(look, trait) ((LOOK_TRAITS(look) & (trait)) != 0)

// The look that a kernel is compiled for.
#ifndef LOOK
#define LOOK LOOK_OCEAN
#endif
#define EXACT_NORMAL LOOK_HAS(LOOK, TRAIT_EXACT_NORMAL)
#define NEEDS_REST_POINT LOOK_HAS(LOOK, TRAIT_REST_POINT)
#define WHITECAPS LOOK_HAS(LOOK, TRAIT_WHITECAPS)

#endif
