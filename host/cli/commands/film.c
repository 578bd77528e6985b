// trochoid film
#include "cli/destination.h"
#include "cli/film_frames.h"
#include "cli/film_options.h"

#include <unistd.h>

enum { GPU_SAMPLES = 4 };

typedef enum Container { CONTAINER_MP4, CONTAINER_Y4M, CONTAINER_FRAMES } Container;

typedef struct Job {
    trc_film film;
    char *path;
    Container container;
    Destination out;  // for video
    FrameFiles files; // for frames
    GPtrArray *renderers;
} Job;

static void job_clear(Job *job) {
    destination_discard(&job->out);
    frame_files_clear(&job->files);
    g_ptr_array_unref(job->renderers);
    g_free(job->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static void close_renderer(void *renderer) {
    trc_renderer_close(renderer);
}

// A path with no extension, such as /dev/stdout, gets y4m.
static bool open_output(Job *job, const Arguments *arguments, trc_error *error) {
    const char *given = option_text(arguments, "output"), *shard = option_text(arguments, "shard");
    job->path = !given ? g_strconcat(trc_scene_name(job->film.scene), ".mp4", NULL)
                       : g_strdup(g_str_equal(given, "-") ? "/dev/stdout" : given);
    g_autofree char *extension = extension_of(job->path);
    if (g_str_equal(extension, ".png")) {
        job->container = CONTAINER_FRAMES;
        return frame_files_parse(&job->files, job->path, shard, error);
    }
    job->container = g_str_equal(extension, ".mp4") ? CONTAINER_MP4 : CONTAINER_Y4M;
    if (job->container == CONTAINER_Y4M && *extension && !g_str_equal(extension, ".y4m"))
        return trc_fail(error, TRC_ERROR_INPUT,
                        "film cannot write %s files; give .mp4, .y4m, - or frames such as out/%%05d.png",
                        extension);
    if (shard)
        return trc_fail(error, TRC_ERROR_INPUT, "--shard needs numbered frames; give -o out/%%05d.png");
    if (!check_spares_operands(job->path, arguments, error) || !destination_open(&job->out, job->path, error))
        return false;
    return !isatty(fileno(job->out.stream)) ||
           trc_fail(error, TRC_ERROR_INPUT, "video would garble the terminal; pipe it, or give -o a file");
}

static bool add_renderer(Job *job, const char *device, trc_error *error) {
    trc_renderer *renderer = trc_renderer_open(device, error);
    if (renderer)
        g_ptr_array_add(job->renderers, renderer);
    return renderer != NULL;
}

static bool open_renderers(Job *job, const char *selector, trc_error *error) {
    if (!selector || g_ascii_strcasecmp(selector, "all") != 0)
        return add_renderer(job, selector, error);
    g_autoptr(trc_device_list) list = trc_devices_find(selector, error);
    for (size_t i = 0; list && i < list->count; i++)
        if (!add_renderer(job, list->devices[i].id, error))
            return false;
    return list != NULL;
}

static bool write_film(Job *job, const Arguments *arguments, trc_error *error) {
    g_auto(Progress) progress = progress_start(arguments, "film");
    trc_crew crew =
        crew_with_progress((trc_renderer *const *)job->renderers->pdata, job->renderers->len, &progress);
    if (job->container == CONTAINER_FRAMES)
        return frame_files_write(&job->files, &job->film, &crew, error);
    return (job->container == CONTAINER_MP4 ? trc_film_write_mp4
                                            : trc_film_write_y4m)(&job->film, &crew, job->out.file, error) &&
           destination_commit(&job->out, error);
}

// ffmpeg would join them to the film.
static void remark_on_later_frames(const Job *job, const Arguments *arguments) {
    g_autofree char *next = frame_files_path(&job->files, trc_film_frame_count(&job->film));
    if (g_file_test(next, G_FILE_TEST_EXISTS))
        remark(arguments, "%s lies past this film's end; remove it and later frames before joining them",
               next);
}

static void print_summary(FILE *stream, const Job *job, const Arguments *arguments) {
    const trc_film *film = &job->film;
    const trc_frame *frame = &film->frame;
    int frames = (int)trc_film_frame_count(film), kept = job->files.kept;
    int written = job->container == CONTAINER_FRAMES ? job->files.written : frames;
    double fps = (double)film->fps_numerator / film->fps_denominator;
    const char *method = trc_method_name(frame->method);
    g_autoptr(json_t) devices = json_array();
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < job->renderers->len; i++) {
        const trc_device_info *device = trc_renderer_device(job->renderers->pdata[i]);
        json_array_append_new(devices, json_device(device));
        g_string_append_printf(names, "%s%s (%s)", i ? ", " : "", device->name, device->id);
    }
    g_autofree char *skipped = kept ? g_strdup_printf("; kept %d from before", kept) : g_strdup("");
    if (option_given(arguments, "json"))
        print_json(stream,
                   json_pack("{so so si si sf sf sf si si si ss si sO}", "output", json_text(job->path),
                             "scene", json_text(trc_scene_name(film->scene)), "width", frame->width, "height",
                             frame->height, "start", frame->time, "seconds", film->seconds, "fps", fps,
                             "frames", frames, "written", written, "kept", kept, "method", method, "samples",
                             frame->samples, "devices", devices));
    else if (!option_given(arguments, "quiet"))
        fprintf(stream, "Wrote %s: %d of %d frames, %dx%d at %.6g a second, by %s on %s%s\n", job->path,
                written, frames, frame->width, frame->height, fps, method, names->str, skipped);
}

static bool run(const Arguments *arguments, trc_error *error) {
    g_autoptr(trc_scene) scene = arguments_scene(arguments, operand(arguments, 0), error);
    g_auto(Job) job = {.renderers = g_ptr_array_new_with_free_func(close_renderer)};
    if (!scene || !arguments_film(arguments, scene, true, &job.film, error) ||
        !trc_film_check(&job.film, error) || !open_output(&job, arguments, error) ||
        !open_renderers(&job, option_text(arguments, "device"), error))
        return false;
    if (!option_given(arguments, "samples") && job.film.frame.method != TRC_METHOD_PATH &&
        trc_renderer_device(job.renderers->pdata[0])->is_gpu)
        job.film.frame.samples = GPU_SAMPLES;
    FILE *summary = is_standard_output(job.path) ? stderr : stdout;
    if (!write_film(&job, arguments, error))
        return false;
    if (job.container == CONTAINER_FRAMES)
        remark_on_later_frames(&job, arguments);
    print_summary(summary, &job, arguments);
    return true;
}

const Command film_command = {
    .name = "film",
    .operands = "SCENE",
    .summary = "Write picture and sound to .mp4, or the picture to .y4m or numbered frames",
    .details =
        "By default the first 60 s go to SCENE.mp4, at 1920x1080, with 4 samples on a GPU and 1 on the CPU.\n"
        "-o - writes y4m to standard output. -o out/%05d.png writes frames numbered from 0, and keeps\n"
        "those that an earlier run made from the same settings. --device all uses every GPU.",
    .min_operands = 1,
    .max_operands = 1,
    .shared = OPTION_OUTPUT | OPTION_JSON | OPTIONS_SCENE | (OPTIONS_FRAME & ~OPTION_TIME) | OPTION_DEVICE,
    .own =
        (const Option[]){
            TIMELINE_OPTIONS,
            {.name = "shard", .value = "I/N", .help = "Write only frames I, I+N, I+2N..., with I from 0"},
            {0}},
    .run = run,
};
