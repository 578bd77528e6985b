// Whole films, timed on the host, and the limits that they are held against.
#define _GNU_SOURCE // for F_SETPIPE_SZ
#include "bench/run/workload.h"
#include "failure.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MP4_FRAMES = 60, PIPE_BYTES = 1 << 20 };

// One film in the making, with a temporary folder for its files.
typedef struct Shoot {
    trc_film film;
    trc_crew crew;
    char *folder;
} Shoot;

static void shoot_clear(Shoot *shoot) {
    g_autoptr(GDir) files = shoot->folder ? g_dir_open(shoot->folder, 0, NULL) : NULL;
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(shoot->folder, name, NULL);
        g_remove(path);
    }
    if (files)
        g_rmdir(shoot->folder);
    g_free(shoot->folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shoot, shoot_clear)

static Shoot shoot_of(trc_renderer *const *renderer, const BenchCase *bench_case, double start, int frames) {
    Shoot shoot = {trc_film_defaults(bench_case->scene), {.renderers = renderer, .count = 1}, NULL};
    shoot.film.frame = bench_case->frame;
    shoot.film.frame.time = start;
    shoot.film.seconds = (double)frames / shoot.film.fps_numerator;
    return shoot;
}

static bool make_folder(Shoot *shoot, trc_error *error) {
    g_autoptr(GError) problem = NULL;
    shoot->folder = g_dir_make_tmp("trochoid-XXXXXX", &problem);
    return shoot->folder ||
           trc_fail(error, TRC_ERROR_IO, "%s; set TMPDIR to a folder with room", problem->message);
}

static trc_output *open_in(const Shoot *shoot, const char *name, trc_error *error) {
    g_autofree char *path = g_build_filename(shoot->folder, name, NULL);
    return trc_output_open(path, error);
}

static bool close_output(trc_output *output, bool written, trc_error *error) {
    if (!written)
        trc_output_abort(output);
    return written && trc_output_commit(output, error);
}

static bool copy_picture(void *output, const trc_film_picture *picture, trc_error *error G_GNUC_UNUSED) {
    memcpy(output, picture->pixels, picture->size);
    return true;
}

// A film of one frame, for the picture's check.
static bool draw(trc_renderer *renderer, const BenchCase *bench_case, double time, void *output,
                 trc_error *error) {
    const Shoot shoot = shoot_of(&renderer, bench_case, time, 1);
    const trc_film_sink sink = {TRC_PIXELS_RGBA, .in_order = true, .shards = 1, .take = copy_picture,
                                .user = output};
    return trc_film_draw(&shoot.film, &shoot.crew, &sink, error);
}

static bool write_png(void *shoot, const trc_film_picture *picture, trc_error *error) {
    g_autofree char *name = g_strdup_printf("%d.png", (int)picture->index);
    trc_output *output = open_in(shoot, name, error);
    return close_output(output,
                        output && trc_image_write_png(output, picture->scene, &picture->frame,
                                                      picture->device, picture->pixels, error),
                        error);
}

static bool film_png(trc_renderer *renderer, const BenchCase *bench_case, int frames, double *seconds,
                     trc_error *error) {
    g_auto(Shoot) shoot = shoot_of(&renderer, bench_case, 0, frames);
    const trc_film_sink sink = {TRC_PIXELS_RGBA, .shards = 1, .take = write_png, .user = &shoot};
    const double started = wall_seconds();
    const bool made = make_folder(&shoot, error) && trc_film_draw(&shoot.film, &shoot.crew, &sink, error);
    *seconds = wall_seconds() - started;
    return made;
}

// Even sides are assumed.
static size_t video_frame_size(const trc_film *film) {
    return (size_t)film->frame.width * (size_t)film->frame.height * 3 / 2;
}

// Returns how many bytes came.
static void *drain(void *descriptor) {
    g_autofree char *bytes = g_malloc(PIPE_BYTES);
    size_t total = 0;
    for (ssize_t size; (size = read(GPOINTER_TO_INT(descriptor), bytes, PIPE_BYTES)) > 0;)
        total += (size_t)size;
    close(GPOINTER_TO_INT(descriptor));
    return GSIZE_TO_POINTER(total);
}

typedef bool VideoWriter(const trc_film *film, const trc_crew *crew, trc_output *output, trc_error *error);

static bool write_video(const Shoot *shoot, VideoWriter *writer, trc_output *output, trc_error *error) {
    return close_output(output, output && writer(&shoot->film, &shoot->crew, output, error), error);
}

// As many bytes as the film's frames, with nothing drawn.
static bool write_filler(const trc_film *film, const trc_crew *crew G_GNUC_UNUSED, trc_output *output,
                         trc_error *error) {
    const size_t size = video_frame_size(film);
    g_autofree char *bytes = memset(g_malloc(size), 1, size);
    bool written = true;
    for (int64_t i = 0; written && i < trc_film_frame_count(film); i++)
        written = trc_output_write(output, bytes, size, error);
    return written;
}

static bool time_through_pipe(Shoot shoot, VideoWriter *writer, double *seconds, trc_error *error) {
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, NULL))
        return trc_fail(error, TRC_ERROR_IO, "cannot make a pipe; raise the limit on open files");
#ifdef __linux__
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES); // as wide as a film makes it
#endif
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", ends[1]);
    trc_output *output = trc_output_open(path, error);
    close(ends[1]);
    GThread *reader = g_thread_new("drain", drain, GINT_TO_POINTER(ends[0]));
    const double started = wall_seconds();
    const bool written = write_video(&shoot, writer, output, error);
    const size_t size = GPOINTER_TO_SIZE(g_thread_join(reader));
    *seconds = wall_seconds() - started;
    return written && (size >= (size_t)trc_film_frame_count(&shoot.film) * video_frame_size(&shoot.film) ||
                       trc_fail(error, TRC_ERROR_IO, "the pipe carried only %zu bytes of the film", size));
}

static bool film_y4m(trc_renderer *renderer, const BenchCase *bench_case, int frames, double *seconds,
                     trc_error *error) {
    return time_through_pipe(shoot_of(&renderer, bench_case, 0, frames), trc_film_write_y4m, seconds, error);
}

static bool pipe_alone(trc_renderer *renderer, const BenchCase *bench_case, int frames, double *seconds,
                       trc_error *error) {
    return time_through_pipe(shoot_of(&renderer, bench_case, 0, frames), write_filler, seconds, error);
}

static bool read_alone(trc_renderer *renderer, const BenchCase *bench_case, int frames, double *seconds,
                       trc_error *error) {
    const Shoot shoot = shoot_of(&renderer, bench_case, 0, frames);
    return trc_measure_read_back(renderer, video_frame_size(&shoot.film), frames, seconds, error);
}

// Of this process, and of its children that have ended.
static double processor_seconds(void) {
    static const int WHO[] = {RUSAGE_SELF, RUSAGE_CHILDREN};
    double seconds = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(WHO); i++) {
        struct rusage usage;
        getrusage(WHO[i], &usage);
        seconds += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                   (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
    }
    return seconds;
}

static bool film_mp4(trc_renderer *renderer, const BenchCase *bench_case, int frames, double *seconds,
                     trc_error *error) {
    g_auto(Shoot) shoot = shoot_of(&renderer, bench_case, 0, frames);
    const double started = processor_seconds();
    const bool made = make_folder(&shoot, error) &&
                      write_video(&shoot, trc_film_write_mp4, open_in(&shoot, "film.mp4", error), error);
    *seconds = processor_seconds() - started;
    return made;
}

static bool write_wav(const trc_film *film, const trc_crew *crew, trc_output *output, trc_error *error) {
    return trc_film_write_sound(film, crew, TRC_AUDIO_WAV, TRC_SOUND_RATE, output, error);
}

static bool encode_files(const Shoot *shoot, trc_error *error) {
    g_auto(GStrv) words = g_strsplit(
        "ffmpeg -nostdin -loglevel quiet -i film.y4m -i film.wav " TRC_FFMPEG_OPTIONS " film.mp4", " ", -1);
    int status = 0;
    return (g_spawn_sync(shoot->folder, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status,
                         NULL) &&
            status == 0) ||
           trc_fail(error, TRC_ERROR_IO, "ffmpeg failed; `trochoid film ocean` says why");
}

// Storing the video for ffmpeg is not counted: the timed drawing goes nowhere.
static bool mp4_apart(trc_renderer *renderer, const BenchCase *bench_case, int frames, double *seconds,
                      trc_error *error) {
    g_auto(Shoot) shoot = shoot_of(&renderer, bench_case, 0, frames);
    if (!make_folder(&shoot, error) ||
        !write_video(&shoot, trc_film_write_y4m, open_in(&shoot, "film.y4m", error), error))
        return false;
    const double started = processor_seconds();
    const bool made = write_video(&shoot, trc_film_write_y4m, trc_output_open("/dev/null", error), error) &&
                      write_video(&shoot, write_wav, open_in(&shoot, "film.wav", error), error) &&
                      encode_files(&shoot, error);
    *seconds = processor_seconds() - started;
    return made;
}

#define DRAWN .item_size = 4, .run = draw
#define ENCODED .clock = "processor", .frames = MP4_FRAMES, .program = "ffmpeg"

const Workload png_workload = {.name = "png", DRAWN, .film = film_png, .clock = "host"};
const Workload y4m_workload = {.name = "y4m", DRAWN, .film = film_y4m, .clock = "host"};
const Workload pipe_workload = {.name = "pipe", .film = pipe_alone, .clock = "host"};
const Workload read_back_workload = {.name = "read-back", .film = read_alone, .clock = "host"};
const Workload mp4_workload = {.name = "mp4", DRAWN, .film = film_mp4, ENCODED};
const Workload mp4_apart_workload = {.name = "mp4-apart", DRAWN, .film = mp4_apart, ENCODED};
