// What --shader adds to `compare`. An edited shader may draw another sea than the scene's, so its grids are
// judged against its own picture at a very fine grid, and only that picture against `march`.
#pragma once

#include "bench/compare/panel.h"

// The panel that `panel` is judged against.
const Panel *panel_reference(const Comparison *comparison, const Panel *panel);

// Notes on the shader's panels what they are judged against, and whether it draws the scene's sea.
bool explain_shader(Comparison *comparison, trc_renderer *renderer, trc_error *error);
