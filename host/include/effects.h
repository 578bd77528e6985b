// Which of a scene's parameters change which results. Not installed.
#pragma once

#include "trochoid/render.h"

// A set of results. Bit m is the picture that the trc_method m draws.
enum {
    RESULT_PATH = 1 << TRC_METHOD_PATH, // its light, as in an EXR
    RESULT_METHODS = (1 << TRC_METHOD_COUNT) - 1,
    RESULT_PATH_DISPLAY = 1 << TRC_METHOD_COUNT, // that light as display values
    RESULT_SOUND = RESULT_PATH_DISPLAY << 1,
    RESULT_WAVES = RESULT_SOUND << 1,       // the wave table
    RESULT_PROBE = RESULT_WAVES << 1,       // the sea itself, at points
    RESULT_PROBE_DRAWN = RESULT_PROBE << 1, // the same as drawn, by any method
    RESULT_ANY = (RESULT_PROBE_DRAWN << 1) - 1,
};

// The results that make up a method's 8-bit picture.
static inline unsigned picture_results(trc_method method) {
    return 1u << method | (method == TRC_METHOD_PATH ? RESULT_PATH_DISPLAY : 0u);
}

typedef struct Effect {
    unsigned results;  // those that the parameter can change while the scene's others stay as they are
    const char *needs; // what it takes to have an effect, in static storage: "model=spectrum"
} Effect;

Effect scene_effect(const trc_scene *scene, const trc_parameter *parameter);
