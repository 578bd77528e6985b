// Where the raster stages find their constants. Shared with the host.
#ifndef RASTER_LAYOUT_H
#define RASTER_LAYOUT_H

#define BINDING_SEA 0
#define BINDING_LIGHT 1
#define BINDING_TILE 2
#define BINDING_SHORT_TABLE 3
#define BINDING_LONG_TABLE 4
#define BINDINGS 5

// For the user's own Metal shader. The first two are where its own host binds them.
#define BINDING_UNIFORMS 0
#define BINDING_PARAMS 1
#define BINDING_PLACEMENT 2

// Values of MORE_WAVES. A short table is read from constant memory. On an H200 that is faster for 64 waves,
// and slower for 256.
#define TABLE_IS_EMPTY 0
#define TABLE_IS_SHORT 1
#define TABLE_IS_LONG 2
#define SHORT_TABLE_WAVES 128

#endif
