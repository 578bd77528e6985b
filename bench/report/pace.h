// How devices and methods stand against each other, and against a frame rate.
#pragma once

#include "bench/report/ranking.h"

// How many times as fast one thing is as another, over the frames that both have timed.
typedef struct Pace {
    int frames;
    double mean; // geometric; NAN with no frames
    double least, most;
    const CaseRecord *least_at, *most_at; // the other thing's cases
} Pace;

// By march, or where they share none of its frames, by any method.
Pace pace_over_device(const Contender *contender, const Contender *other);

// Of march, over a rasterizing method at the grid that is nearest the usual one.
Pace pace_over_method(const Sheet *sheet, const char *method);

// A case of march in the sheet's most usual scene, or NULL.
const CaseRecord *usual_march(const Sheet *sheet);

// Of march's cases in that scene whose p99 fits `fps`, those that no other beats in both
// waves and pixels, smallest frame first. NULL if the sheet has none by march at all.
GPtrArray *heaviest_that_fit(const Sheet *sheet, double fps);
