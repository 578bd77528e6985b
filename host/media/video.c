#define _GNU_SOURCE // for F_SETPIPE_SZ
#include "media/video.h"

#include "failure.h"
#include "trochoid/film.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

// ffmpeg's descriptors, as named in its arguments.
enum { SOUND_DESCRIPTOR = 3, FILE_DESCRIPTOR = 4 };
enum { PIPE_BYTES = 1 << 20 }; // the most that Linux allows by default

struct Encoder {
    const char *path;
    GPid process;
    trc_output *frames, *sound; // its pipes
    Y4mStream stream;
    GThread *listener;
};

static void block_sigpipe(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

Y4mStream y4m_start(trc_output *output, VideoShape shape) {
#ifdef __linux__
    // A wide pipe wakes its reader less often. Anything else refuses, which does no harm.
    fcntl(fileno(trc_output_stream(output)), F_SETPIPE_SZ, PIPE_BYTES);
#endif
    return (Y4mStream){output, shape, false};
}

bool y4m_write(Y4mStream *stream, const uint8_t *planes, size_t size, trc_error *error) {
    static const char MARK[] = "FRAME\n";
    block_sigpipe();
    if (!stream->has_header) {
        VideoShape shape = stream->shape;
        g_autofree char *header =
            g_strdup_printf("YUV4MPEG2 W%d H%d F%d:%d Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n", shape.width,
                            shape.height, shape.fps_numerator, shape.fps_denominator);
        if (!trc_output_write(stream->output, header, strlen(header), error))
            return false;
        stream->has_header = true;
    }
    return trc_output_write(stream->output, MARK, strlen(MARK), error) &&
           trc_output_write(stream->output, planes, size, error);
}

// ffmpeg gets the file already open, so that it cannot make it anew after an interrupt has removed it.
static char **ffmpeg_arguments(int sound_rate) {
    g_autofree char *words = g_strdup_printf(
        "ffmpeg -nostdin -loglevel error -xerror -f yuv4mpegpipe -i pipe:0 -f f32%s -ar %d -ac 2 -i pipe:%d "
        "%s -f mp4 -y /dev/fd/%d",
        G_BYTE_ORDER == G_LITTLE_ENDIAN ? "le" : "be", sound_rate, SOUND_DESCRIPTOR, TRC_FFMPEG_OPTIONS,
        FILE_DESCRIPTOR);
    return g_strsplit(words, " ", -1);
}

// Elsewhere, an orphaned ffmpeg ends once it has encoded what it had read.
static void die_with_parent(void *data G_GNUC_UNUSED) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

// Reads ffmpeg's messages to their end, and returns the first line.
static void *read_messages(void *descriptor) {
    char first[400] = "", rest[400];
    FILE *messages = fdopen(GPOINTER_TO_INT(descriptor), "r");
    for (char *line = first; messages && fgets(line, sizeof first, messages);)
        line = rest;
    if (messages)
        (void)fclose(messages);
    return g_utf8_make_valid(g_strstrip(first), -1);
}

// Takes over the descriptor.
static trc_output *open_pipe(int descriptor, trc_error *error) {
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", descriptor);
    trc_output *output = trc_output_open(path, error);
    close(descriptor);
    if (output)
        setvbuf(trc_output_stream(output), NULL, _IONBF, 0);
    return output;
}

static bool spawn(Encoder *encoder, trc_output *output, int sound_rate, trc_error *error) {
    g_autoptr(GError) problem = NULL;
    int sound[2], frames = -1, messages = -1;
    if (!g_unix_open_pipe(sound, FD_CLOEXEC, &problem))
        return trc_fail(error, TRC_ERROR_IO, "cannot make a pipe to ffmpeg: %s", problem->message);
    g_auto(GStrv) arguments = ffmpeg_arguments(sound_rate);
    int ours[] = {sound[0], fileno(trc_output_stream(output))},
        theirs[] = {SOUND_DESCRIPTOR, FILE_DESCRIPTOR};
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)arguments, NULL,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, die_with_parent, NULL,
        -1, -1, -1, ours, theirs, G_N_ELEMENTS(ours), &encoder->process, &frames, NULL, &messages, &problem);
    close(sound[0]);
    if (!started) {
        close(sound[1]);
        return trc_fail(error, TRC_ERROR_NO_DEVICE,
                        "MP4 needs ffmpeg, which %s; install it, or write .y4m or numbered frames",
                        g_error_matches(problem, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT) ? "is not on the PATH"
                                                                                     : "cannot be run");
    }
    encoder->listener = g_thread_new("ffmpeg", read_messages, GINT_TO_POINTER(messages));
    encoder->frames = open_pipe(frames, error);
    encoder->sound = open_pipe(sound[1], error);
    return true;
}

Encoder *encoder_start(trc_output *output, VideoShape shape, int sound_rate, trc_error *error) {
    if (shape.width % 2 || shape.height % 2) {
        trc_fail(error, TRC_ERROR_INPUT, "MP4 needs even sides, and %dx%d has an odd one; use %dx%d",
                 shape.width, shape.height, shape.width + shape.width % 2, shape.height + shape.height % 2);
        return NULL;
    }
    Encoder *encoder = g_new0(Encoder, 1);
    encoder->path = trc_output_path(output);
    if (!spawn(encoder, output, sound_rate, error)) {
        g_free(encoder);
        return NULL;
    }
    if (encoder->frames && encoder->sound) {
        encoder->stream = y4m_start(encoder->frames, shape);
        return encoder;
    }
    encoder_kill(encoder);
    encoder_end_frames(encoder);
    encoder_end_sound(encoder);
    encoder_finish(encoder, NULL);
    return NULL;
}

static bool fail_feeding(const Encoder *encoder, trc_error *error) {
    return trc_fail(error, TRC_ERROR_IO, "ffmpeg stopped reading before the end of '%s'; check that it works",
                    encoder->path);
}

bool encoder_write_frame(Encoder *encoder, const uint8_t *planes, size_t size, trc_error *error) {
    return y4m_write(&encoder->stream, planes, size, NULL) || fail_feeding(encoder, error);
}

bool encoder_write_sound(Encoder *encoder, const float *samples, size_t count, trc_error *error) {
    block_sigpipe();
    return trc_output_write(encoder->sound, samples, count * 2 * sizeof *samples, NULL) ||
           fail_feeding(encoder, error);
}

void encoder_end_frames(Encoder *encoder) {
    trc_output_abort(g_steal_pointer(&encoder->frames));
}

void encoder_end_sound(Encoder *encoder) {
    trc_output_abort(g_steal_pointer(&encoder->sound));
}

void encoder_kill(Encoder *encoder) {
    kill(encoder->process, SIGKILL);
}

bool encoder_finish(Encoder *encoder, trc_error *error) {
    g_autofree char *message = g_thread_join(encoder->listener);
    int status = 0;
    pid_t reaped = 0;
    while ((reaped = waitpid(encoder->process, &status, 0)) < 0 && errno == EINTR)
        continue;
    // A program that ignores SIGCHLD gets no status, which leaves only ffmpeg's silence to go by.
    bool finished = reaped > 0 ? status == 0 : !*message;
    g_autofree char *cause = *message              ? g_strdup(message)
                             : WIFSIGNALED(status) ? g_strdup(g_strsignal(WTERMSIG(status)))
                                                   : g_strdup_printf("exit status %d", WEXITSTATUS(status));
    if (!finished)
        trc_fail(error, TRC_ERROR_IO,
                 "ffmpeg failed to write '%s' (%s); mend that, or write .y4m or numbered frames",
                 encoder->path, cause);
    g_free(encoder);
    return finished;
}
