// As trc_film_draw and the writers of video, for a film that has passed trc_film_check. Not installed.
#pragma once

#include "trochoid/film.h"

bool checked_film_draw(const trc_film *film, const trc_crew *crew, const trc_film_sink *sink,
                       trc_error *error);
bool checked_film_write_y4m(const trc_film *film, const trc_crew *crew, trc_output *output, trc_error *error);
bool checked_film_write_mp4(const trc_film *film, const trc_crew *crew, trc_output *output, trc_error *error);
