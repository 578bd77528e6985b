// Stereo sound files, through libsndfile.
#pragma once

#include "trochoid/film.h"

typedef struct AudioFile AudioFile;

// `count` samples are to follow, which decides between WAV and RF64.
AudioFile *audio_open(trc_output *output, trc_audio_format format, int rate, int64_t count, trc_error *error);

// `count` pairs of left and right.
bool audio_write(AudioFile *file, const float *samples, size_t count, trc_error *error);

// Completes the file and frees it. The caller then commits the output.
bool audio_close(AudioFile *file, trc_error *error);
