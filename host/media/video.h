// Video from planes of 4:2:0 Y'CbCr: as a y4m stream, or as MP4 by the ffmpeg program.
// The thread that writes frames or sound is left with SIGPIPE blocked, so that a closed pipe is an error.
#pragma once

#include "trochoid/output.h"

typedef struct VideoShape {
    int width, height;
    int fps_numerator, fps_denominator;
} VideoShape;

typedef struct Y4mStream {
    trc_output *output;
    VideoShape shape;
    bool has_header;
} Y4mStream;

// Writes nothing until the first frame.
Y4mStream y4m_start(trc_output *output, VideoShape shape);
bool y4m_write(Y4mStream *stream, const uint8_t *planes, size_t size, trc_error *error);

// A running ffmpeg. Frames and sound must come from different threads, since either may wait for the other.
typedef struct Encoder Encoder;

Encoder *encoder_start(trc_output *output, VideoShape shape, int sound_rate, trc_error *error);
bool encoder_write_frame(Encoder *encoder, const uint8_t *planes, size_t size, trc_error *error);
// `count` pairs of left and right.
bool encoder_write_sound(Encoder *encoder, const float *samples, size_t count, trc_error *error);
void encoder_end_frames(Encoder *encoder);
void encoder_end_sound(Encoder *encoder);
void encoder_kill(Encoder *encoder);

// After both ends: waits for ffmpeg, says why if it failed, and frees the encoder.
bool encoder_finish(Encoder *encoder, trc_error *error);
