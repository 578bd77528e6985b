// Path tracing a frame a little at a time. For a finished picture, trc_render is enough.
#ifndef TROCHOID_PATH_H
#define TROCHOID_PATH_H

#include "render.h"

// The samples a pixel that the programs give `path` unless told otherwise.
enum { TRC_PATH_SAMPLES = 64 };

// Means over a pixel's samples. The layers after `variance` describe what the camera's rays meet first.
typedef struct trc_path_pixel {
    float colour[3]; // linear radiance, with sRGB's primaries
    float variance;  // of one sample's luminance
    float normal[3]; // toward the air; 0 for a ray that does not meet the surface
    float depth;     // m along the rays that do meet it; 0 if none does
    float albedo[3]; // 1 for a ray that does not
    float foam;      // the share of the pixel that it covers
    float water;     // the share of rays that meet the surface
} trc_path_pixel;

typedef struct trc_path trc_path;

// Starts with no samples, whatever the frame's method and samples. It copies the scene. Free it before
// closing the renderer, which may draw other frames in between.
TRC_API trc_path *trc_path_new(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                               trc_error *error);
TRC_API void trc_path_free(trc_path *path); // which may be NULL

// Adds from 1 to `most` samples to every pixel, as many as suit the device, and waits for them.
TRC_API bool trc_path_refine(trc_path *path, int most, trc_error *error);

// The same, and many times a pass calls `progress` on the calling thread, with the samples that a pixel has
// on average. If that returns false, the call fails with TRC_ERROR_CANCELLED. A pass that is cancelled, or
// fails part of the way, leaves no samples: to keep the earlier ones, read them first and restore them.
TRC_API bool trc_path_refine_watched(trc_path *path, int most, bool (*progress)(void *user, double samples),
                                     void *user, trc_error *error);

// The frame so far: its `samples` counts those taken.
TRC_API trc_frame trc_path_frame(const trc_path *path);

// These need a sample to have been taken. The first fills `rgba` as trc_render does, through the scene's
// exposure and tone curve; the second fills width * height pixels, top row first.
TRC_API bool trc_path_picture(trc_path *path, uint8_t *rgba, trc_error *error);
TRC_API bool trc_path_read(trc_path *path, trc_path_pixel *pixels, trc_error *error);

// Carries on from pixels that were read, after that many samples, of the same scene and frame.
TRC_API bool trc_path_restore(trc_path *path, const trc_path_pixel *pixels, int samples, trc_error *error);

// The RMS error of the pixels' luminance, each over that luminance plus a tenth of the picture's mean. It
// takes samples as independent, so the true error is smaller. INFINITY under 2 samples.
TRC_API double trc_path_noise(const trc_frame *frame, const trc_path_pixel *pixels);

#endif
