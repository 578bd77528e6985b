// The part of a frame's Light that only the looks from LOOK_IS_MESH on read. Shared with the host.
#ifndef SHARED_SCENERY_H
#define SHARED_SCENERY_H

#include "util/vector.h"

#define MESH_IS_SHEET 0     // the Metal shader's: columns run along +x, and rows along +z
#define MESH_IS_RINGS 1     // columns run round the eye, and rows out from under it
#define MESH_IS_RECTANGLE 2 // evenly spaced

// The sheet's columns are evenly spaced over an angle, seen from a focus; its rows go by a power.
#define SHEET_ANGLE 2.7f // rad
#define SHEET_FOCUS 6.0f // m
#define SHEET_START 1.0f // m
#define SHEET_LENGTH 70.0f
#define SHEET_POWER 1.9f

STRUCT(Scenery) {
    V2 origin;        // m: the eye's place in the patterns on the water, and from the basin's middle
    V2 half_side;     // m: of the basin; vast without one
    int shape;        // of the water's mesh
    float eye_height; // m
    float pixel;      // rad
    float sight;      // m, as in Sea
    float clouds;     // from 0 to 1
};

// The variance of the slopes within a pixel: least + added * clamp01(bias + slope * log2(range)).
STRUCT(Roughness) {
    float least, added, bias, slope;
};

// As in Wave.
STRUCT(PondWave) {
    V2 k;
    float phase, amplitude;
};

#define POND_WAVES 4

STRUCT(Pond) {
    PondWave waves[POND_WAVES]; // the longest, which place the waterline on the sides
    float depth;                // m
    float murk;                 // 0 for pure water
    float ripples;
    float stir;  // 1/m: how fast caustics form with depth
    float clock; // rad: the ripples and caustics turn by multiples of it
};

// As in Mesh.
STRUCT(GridLines) {
    float squares, ring_scale, ring_growth;
};

#endif
