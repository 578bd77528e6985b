// Waves that move the water so far sideways that it passes through itself.
#pragma once

#include "trochoid/scene.h"

// Refuses such a sea, which has several heights over one point. Only a wave list can be one.
bool sea_check_unfolded(const trc_scene *scene, trc_error *error);
