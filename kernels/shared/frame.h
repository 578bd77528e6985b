// What the host works out once a frame, shared with it. Every field is four bytes.
// Level positions are relative to the eye; heights are above the calm surface.
#ifndef SHARED_FRAME_H
#define SHARED_FRAME_H

#include "looks/daylight.h"
#include "shared/scenery.h"

// The longest waves travel in the kernel's arguments. The rest lie in a table, padded to whole blocks.
#define SEA_WAVES 8
#define WAVE_BLOCK 4

// Under the daylight look, the table ends with the waves that leave foam, at so many earlier instants.
#define WHITECAP_WAVES 40
#define WHITECAP_INSTANTS 10

#define LOOK_IS_LIT 0
#define LOOK_IS_MIRROR 1
#define LOOK_IS_OCEAN 2
#define LOOK_IS_MESH 3
#define LOOK_IS_POND 4
#define LOOK_IS_DAYLIGHT 5

// Compile-time constants: how many waves the Sea holds, whether a table follows, and the look.
#ifndef WAVES
#define WAVES SEA_WAVES
#endif
#ifndef MORE_WAVES
#define MORE_WAVES 0
#endif
#ifndef LOOK
#define LOOK LOOK_IS_OCEAN
#endif

ALIGNED_STRUCT(Wave, 16) {
    V2 k;                        // rad/m, along the heading
    float phase;                 // rad, under the eye
    float amplitude;             // m
    float fade_bias, fade_slope; // it fades as bias + slope * distance falls from 1 to 0
    V2 pinch;                    // m, along the heading
    float kxx, kxz, kzz;         // pinch times k
    float frequency;             // rad/s
};

// A bound on a second derivative that shrinks as waves fade: min(most, spread / distance). Under a
// filter they fade faster, and steep / distance^1.5 bounds it too.
STRUCT(Bend) {
    float most, spread, steep;
};

// The sea without its shorter waves.
STRUCT(Outline) {
    int blocks;                    // of the table that it keeps
    float margin;                  // m: how far the rest may move the water; 0 if it keeps them all
    float height_bend, pinch_bend; // as Bend's `most`
};

#define SEA_OUTLINES 2

STRUCT(Sea) {
    Wave waves[SEA_WAVES];
    int blocks;        // in the table
    int sturdy_blocks; // how many of them, from the first, hold no wave so low that it loses its pinch
    int rows;          // of the whole table
    float crest;       // m: bounds the height
    float reach;       // m: bounds the sideways movement
    Bend height_bend, pinch_bend;
    float caution;        // the share of those bounds that a stride allows for
    float sight;          // m: water further than this from the eye looks like the background
    float calm;           // m: no wave reaches further
    V2 centre, half_side; // of the water at rest; vast when it is open
    V2 eye_rest;          // the rest point of the water under the eye
    // Only for the daylight look:
    Outline outlines[SEA_OUTLINES]; // the coarser first
    float whitecap_age;             // steps since foam was last laid down, from 0 to 1
    float whitecap_onset;           // the sum of those waves at which a crest breaks
};

// The ray at screen point (x, y) runs along forward + x * right + y * up.
STRUCT(Camera) {
    V3 right, up, forward;
    float height; // m
};

STRUCT(Palette) {
    V3 colours[4]; // where each of its stretches starts
    V3 changes[4]; // and how far it goes
};

// Where one size of foam noise has its lattice under the eye.
STRUCT(Lattice) {
    V2 cell, within;
};

STRUCT(Light) {
    Palette palette;
    V3 sun, lamp; // directions; the lamp lights the `lit` look
    V3 deep, glint, through, froth, haze;
    float sky_heat, lit_heat; // places on the palette
    float crest_scale;        // 1/m
    float foam;
    Lattice lace[3];
    Daylight day;
    Scenery scenery;
    Roughness roughness;
    Pond pond;
    GridLines lines;
};

// The pixels that a launch draws. Rows count up from the bottom of the frame.
STRUCT(Canvas) {
    int width;
    int low_row, high_row;  // drawn from low up to, and without, high
    int first_line_row;     // the row that the buffers start with
    float x_first, y_first; // the screen point of this sample in column 0 and row 0
    float pitch;            // from one pixel to the next
    int taken, samples;     // this is sample `taken` of `samples`, from 0
};

#endif
