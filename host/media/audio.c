#include "media/audio.h"

#include "failure.h"

#include <errno.h>
#include <glib.h>
#include <sndfile.h>

enum { CHANNELS = 2, PCM_BYTES = 3, WAV_HEADER_BYTES = 1024 };
enum { MAX_FLAC_RATE = 655350, MAX_VORBIS_RATE = 200000 };
// libvorbis puts what it is first given on the stack.
enum { SAMPLES_A_CALL = 1 << 13 };
static const double VORBIS_QUALITY = 0.6;

// libsndfile drops write errors of FLAC and Ogg, so it writes through the functions below, which keep them.
struct AudioFile {
    trc_output *output;
    SNDFILE *sound;
    sf_count_t position, length;
    bool failed;
    trc_error error;
};

static sf_count_t on_length(void *data) {
    return ((const AudioFile *)data)->length;
}

static sf_count_t on_tell(void *data) {
    return ((const AudioFile *)data)->position;
}

static bool move_to(AudioFile *file, sf_count_t position) {
    FILE *stream = trc_output_stream(file->output);
    const char *path = trc_output_path(file->output);
    if (fseeko(stream, (off_t)position, SEEK_SET) == 0)
        return true;
    if (errno == ESPIPE)
        return trc_fail(&file->error, TRC_ERROR_INPUT,
                        "'%s' is a pipe, and WAV and FLAC need a file; name one", path);
    return trc_fail(&file->error, TRC_ERROR_IO, "writing '%s' failed: %s", path, g_strerror(errno));
}

static sf_count_t on_seek(sf_count_t offset, int whence, void *data) {
    AudioFile *file = data;
    sf_count_t position = offset + (whence == SEEK_CUR   ? file->position
                                    : whence == SEEK_END ? file->length
                                                         : 0);
    if (!file->failed && position != file->position)
        file->failed = !move_to(file, position);
    return file->position = position;
}

static sf_count_t on_read(void *bytes G_GNUC_UNUSED, sf_count_t size G_GNUC_UNUSED,
                          void *data G_GNUC_UNUSED) {
    return 0;
}

static sf_count_t on_write(const void *bytes, sf_count_t size, void *data) {
    AudioFile *file = data;
    if (!file->failed)
        file->failed = !trc_output_write(file->output, bytes, (size_t)size, &file->error);
    file->position += size;
    file->length = MAX(file->length, file->position);
    return size;
}

// Reports the file's own failure, or else libsndfile's `problem`, which may be NULL.
static bool check(const AudioFile *file, const char *problem, trc_error *error) {
    if (file->failed)
        return trc_fail(error, file->error.status, "%s", file->error.message);
    return !problem ||
           trc_fail(error, TRC_ERROR_IO, "writing '%s' failed: %s", trc_output_path(file->output), problem);
}

static int sndfile_format(trc_audio_format format, int64_t count) {
    if (format == TRC_AUDIO_OGG)
        return SF_FORMAT_OGG | SF_FORMAT_VORBIS;
    if (format == TRC_AUDIO_FLAC)
        return SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
    bool fits = count * CHANNELS * PCM_BYTES + WAV_HEADER_BYTES <= UINT32_MAX;
    return (fits ? SF_FORMAT_WAV : SF_FORMAT_RF64) | SF_FORMAT_PCM_24;
}

static bool check_rate(trc_audio_format format, int rate, trc_error *error) {
    int most = format == TRC_AUDIO_OGG    ? MAX_VORBIS_RATE
               : format == TRC_AUDIO_FLAC ? MAX_FLAC_RATE
                                          : TRC_MAX_SOUND_RATE;
    if (rate < 1 || rate > most)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "this format cannot hold %d samples a second; give from 1 to %d", rate, most);
    if (format == TRC_AUDIO_FLAC && rate > UINT16_MAX && rate % 10)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "FLAC's rates above %d are multiples of 10; give one, or use WAV", UINT16_MAX);
    return true;
}

static bool start(AudioFile *file, trc_audio_format format, int rate, int64_t count, trc_error *error) {
    file->failed = format != TRC_AUDIO_OGG && !move_to(file, 0);
    if (!check(file, NULL, error))
        return false;
    SF_VIRTUAL_IO calls = {on_length, on_seek, on_read, on_write, on_tell};
    SF_INFO info = {.samplerate = rate, .channels = CHANNELS, .format = sndfile_format(format, count)};
    file->sound = sf_open_virtual(&calls, SFM_WRITE, &info, file);
    if (!file->sound)
        return check(file, sf_strerror(NULL), error);
    sf_command(file->sound, SFC_SET_CLIPPING, NULL, SF_TRUE);
    double quality = VORBIS_QUALITY;
    if (format == TRC_AUDIO_OGG)
        sf_command(file->sound, SFC_SET_VBR_ENCODING_QUALITY, &quality, sizeof quality);
    return true;
}

AudioFile *audio_open(trc_output *output, trc_audio_format format, int rate, int64_t count,
                      trc_error *error) {
    g_autofree AudioFile *file = g_new0(AudioFile, 1);
    file->output = output;
    return check_rate(format, rate, error) && start(file, format, rate, count, error) ? g_steal_pointer(&file)
                                                                                      : NULL;
}

bool audio_write(AudioFile *file, const float *samples, size_t count, trc_error *error) {
    for (size_t done = 0; done < count; done += SAMPLES_A_CALL) {
        sf_count_t part = (sf_count_t)MIN(SAMPLES_A_CALL, count - done);
        bool whole = sf_writef_float(file->sound, samples + done * CHANNELS, part) == part;
        if (!check(file, whole ? NULL : sf_strerror(file->sound), error))
            return false;
    }
    return true;
}

bool audio_close(AudioFile *file, trc_error *error) {
    int result = sf_close(file->sound);
    bool closed = check(file, result ? sf_error_number(result) : NULL, error);
    g_free(file);
    return closed;
}
