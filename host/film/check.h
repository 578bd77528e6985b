// Whether a film can be made.
#pragma once

#include "trochoid/film.h"

// As trc_film_check, but of the frames it looks only at the first.
bool film_check_start(const trc_film *film, trc_error *error);
