// Leaving out the patches that no wave can bring into view.
#pragma once

#include "raster/raster.h"

// False only where none of the patch's triangles can reach the tile.
bool patch_may_show(const Tile *tile, const SeaBounds *sea, int number);
