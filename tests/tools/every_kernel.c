// every_kernel DEVICE [faulty]: launches every kernel on a tiny job, for Oclgrind or compute-sanitizer to
// watch. It fails if one in kernels/entry/ was not launched, or if an exact job's picture is wrong. Run it
// from the repository root.
// With `faulty` it launches only a kernel that races and overruns, which the watcher must report.
// every_kernel DEVICE cuda|opencl LOCAL_BYTES GROUP FOLDER writes out each kernel, as it would be given to
// that API on a GPU with those limits. It adds frames of full size, so DEVICE should be the stand-in, which
// draws nothing.
#include "bench/check/agreement.h"
#include "device/backend.h"
#include "device/source.h"
#include "failure.h"
#include "film/yuv.h"
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>

// Odd sides leave groups part empty. Only a tall frame is worth a sweep.
enum { WIDTH = 13, HEIGHT = 9, PIXELS = WIDTH * HEIGHT, NARROW = 5, TALL = 401 };

typedef struct Job {
    const char *scene; // YAML
    trc_frame frame;
} Job;

// Its shapes follow from the device's compute units, so it pretends to have this many.
typedef struct SizedJob {
    int compute_units;
    Job job;
} SizedJob;

enum { MANY_UNITS = 100 };

#define FRAME(width, height, method, samples)                                                                \
    { width, height, 47, TRC_METHOD_##method, samples }

#define FEW_TILES "{base: open-sea, waves: 4, grid: 24}"
#define WIDE_AND_STEEP                                                                                       \
    "height: 0.4, extent: open, sun.elevation: 90, camera: {eye: [0, 13, -2], aim: [1, 4, 2], zoom: 1}"

#define STORM "height: 2, choppy: 1, wind: 1, extent: open"

// Checked against the oracle. GPUs draw these with loops of their own, which no CPU's test reaches.
static const Job EXACT_JOBS[] = {
    {"base: ocean", FRAME(NARROW, TALL, MARCH, 1)},
    // A few slabs are left to the walk, whose items share out each ray's waves.
    {"{waves: 20, look: lit, " STORM ", camera: {eye: [18, 4, 0], aim: [21, 0, 4], zoom: 1, roll: 30}}",
     FRAME(WIDTH, 201, MARCH, 1)},
    // Any grid is exact for a flat sea. From so far off, the tiles beside the sheet are empty.
    {"{height: 0, grid: 24, camera.eye: [0, 60, -60]}", FRAME(8 * WIDTH, 2 * HEIGHT, GRID, 1)},
};

static const Job JOBS[] = {
    {"base: ocean", FRAME(WIDTH, HEIGHT, WALK, 1)},
    {"waves: 65", FRAME(WIDTH, HEIGHT, MARCH, 2)},
    {"waves: 65", FRAME(NARROW, HEIGHT, MARCH, 1)}, // the device advances the table that it kept
    {"base: pond", FRAME(WIDTH, HEIGHT, MARCH, 1)},
    {"base: open-sea\nwaves: 72", FRAME(WIDTH, HEIGHT, WALK, 1)},
    {FEW_TILES, FRAME(WIDTH, HEIGHT, MARCH, 1)},
    {FEW_TILES, FRAME(WIDTH, HEIGHT, GRID, 1)},
    {"grid: 24", FRAME(WIDTH, HEIGHT, GRID, 1)},
    {"{grid: 8, waves: 65}", FRAME(WIDTH, HEIGHT, GRID, 1)},           // few patches share out their waves
    {"grid: 2\nextent: sheet", FRAME(3 * WIDTH, 5 * HEIGHT, GRID, 2)}, // patches too large to splat
    {"base: ocean", FRAME(WIDTH, HEIGHT, TEXTBOOK, 1)},
    {"base: ocean", FRAME(WIDTH, HEIGHT, PATH, 2)},
    {"base: pond", FRAME(WIDTH, HEIGHT, PATH, 1)},
    {"{base: open-sea, waves: 24, depth: 4, camera.aperture: 0.1}", FRAME(WIDTH, HEIGHT, PATH, 2)},
};

static const SizedJob SIZED_JOBS[] = {
    // Narrow tiles, and waves in slices.
    {MANY_UNITS, {"{waves: 65, camera.roll: 40}", FRAME(2 * WIDTH, TALL, MARCH, 2)}},
    // Long stretches with short runs, where there is room.
    {1,
     {"{waves: 32, " STORM ", camera: {eye: [0, 9, -2], aim: [0.5, 0, 1], zoom: 0.5}}",
      FRAME(19, 400, MARCH, 1)}},
    // Looking back past the nadir, in two stretches, with tiles left to the walk.
    {MANY_UNITS, {"{" STORM ", camera: {eye: [0, 30, 0], aim: [0, 0, 1]}}", FRAME(NARROW, TALL, MARCH, 2)}},
};

static const Job FULL_JOBS[] = {
    {"base: ocean", FRAME(1920, 1080, MARCH, 1)},
    {"base: ocean", FRAME(1920, 1080, MARCH, 4)},
    {"waves: 32", FRAME(1920, 1080, MARCH, 1)},
    {"waves: 32", FRAME(1920, 1080, MARCH, 4)},
    {"waves: 1024", FRAME(1920, 1080, MARCH, 1)},
    {"{waves: 1024, " STORM ", camera: {eye: [0, 9, -2], aim: [0.5, 0, 1]}}", FRAME(1920, 1080, MARCH, 1)},
    {"base: pond", FRAME(1920, 1080, MARCH, 1)},
    {"base: pond", FRAME(1920, 1080, GRID, 1)},
    {"base: open-sea", FRAME(1920, 1080, MARCH, 1)},
    {"base: ocean", FRAME(1920, 1080, WALK, 1)},
    {"waves: 1024", FRAME(1920, 1080, WALK, 1)},
    {"base: open-sea", FRAME(WIDTH, HEIGHT, PATH, 1)},
    {"fade: off", FRAME(1920, 1080, MARCH, 1)},
    {"{waves: 32, fade: off}", FRAME(1920, 1080, MARCH, 1)},
    {"{" WIDE_AND_STEEP "}", FRAME(1920, 1080, MARCH, 1)},
    {"{" WIDE_AND_STEEP "}", FRAME(1920, 1080, MARCH, 4)},
    {"{waves: 32, " WIDE_AND_STEEP "}", FRAME(1920, 1080, MARCH, 1)},
    {"{" WIDE_AND_STEEP "}", FRAME(960, 540, MARCH, 1)},
    {"{" STORM ", camera: {eye: [0, 9, -2], aim: [0.5, 0, 1]}}", FRAME(1920, 1080, MARCH, 1)},
    {"{waves: 32, " WIDE_AND_STEEP "}", FRAME(3840, 2160, MARCH, 4)},
    {"{waves: 32, camera.zoom: 1, look: lit}", FRAME(1920, 1080, MARCH, 1)},
    {"{waves: 32, camera.zoom: 1}", FRAME(1920, 1080, MARCH, 4)},
    {"camera.zoom: 0.6", FRAME(1100, 360, MARCH, 1)},
};

static char *dialect; // NULL unless sources are written
static const char *source_folder;
static trc_error error;
static trc_renderer *renderer;
static GHashTable *launched; // of "FILE ENTRY"

static void need(bool succeeded) {
    if (succeeded)
        return;
    fprintf(stderr, "every_kernel: %s\n%s\n", error.message, error.detail);
    exit(EXIT_FAILURE);
}

// Named by its entry and defines.
static void write_source(const KernelSpec *spec) {
    g_autofree char *source = source_assemble(spec, dialect, device_limits(renderer->device), &error);
    need(source);
    g_autoptr(GString) path = g_string_new(source_folder);
    g_string_append_printf(path, "/%s,GROUP=%d", spec->entry, spec->group_size);
    for (size_t i = 0; i < KERNEL_MAX_DEFINES && spec->defines[i].name; i++)
        g_string_append_printf(path, ",%s=%d", spec->defines[i].name, spec->defines[i].value);
    need(g_file_set_contents_full(g_string_append(path, ".cl")->str, source, -1, G_FILE_SET_CONTENTS_NONE,
                                  0666, NULL) ||
         trc_fail(&error, TRC_ERROR_IO, "cannot write %s", path->str));
}

static bool note_launch(void *context G_GNUC_UNUSED, const Launch *launch, trc_error *launch_error) {
    const KernelSpec *spec = kernel_spec(launch->kernel);
    g_hash_table_add(launched, g_strjoin(" ", spec->file, spec->entry, NULL));
    if (dialect)
        write_source(spec);
    Launch part = *launch;
    // The photons of even the smallest frame would take a simulator many minutes.
    if (g_str_equal(spec->entry, "trace_photons") && strstr(device_info(renderer->device)->name, "Oclgrind"))
        part.groups[1] = 1;
    // So would the lines of even one tile.
    if (g_str_equal(spec->file, "entry/bake_tiles.cl") &&
        strstr(device_info(renderer->device)->name, "Oclgrind"))
        part.groups[0] = part.groups[1] = 1;
    return device_launch(renderer->device, &part, launch_error);
}

static trc_scene *scene_of(const char *yaml) {
    trc_scene *scene = trc_scene_from_yaml("job", yaml, &error);
    need(scene);
    return scene;
}

// The caller frees the picture.
static uint8_t *draw(const Job *job) {
    trc_scene *scene = scene_of(job->scene);
    uint8_t *rgba = g_malloc_n((size_t)job->frame.width * (size_t)job->frame.height, 4);
    need(trc_render(renderer, scene, &job->frame, rgba, &error));
    trc_scene_free(scene);
    return rgba;
}

static void draw_exactly(const Job *job) {
    g_autofree uint8_t *rgba = draw(job);
    if (dialect)
        return;
    trc_scene *scene = scene_of(job->scene);
    g_autoptr(Oracle) oracle = oracle_new(scene, &job->frame, &error);
    need(oracle);
    g_auto(OracleSample) sample = oracle_sample(oracle, SIZE_MAX, 0);
    const Agreement agreement = agreement_with_sample(&sample, rgba);
    const double decibels = agreement_psnr(&agreement);
    need(decibels >= EXACT_PSNR ||
         trc_fail(&error, TRC_ERROR_DEVICE, "'%s' is only %.1f dB from the oracle", job->scene, decibels));
    trc_scene_free(scene);
}

static void draw_sized(const SizedJob *sized) {
    int *units = &renderer->device->info.compute_units, own = *units;
    *units = sized->compute_units;
    g_free(draw(&sized->job));
    *units = own;
}

static void compare(const uint8_t *rgba, const uint8_t *other) {
    uint8_t map[PIXELS];
    trc_reference *reference = trc_reference_new(renderer, rgba, WIDTH, HEIGHT, &error);
    need(reference && trc_reference_compare(reference, other, &(trc_difference){0}, map, &error));
    trc_reference_free(reference);
}

static void export_and_hear(const char *yaml) {
    trc_scene *scene = scene_of(yaml);
    trc_patch_point points[3 * 19];
    need(trc_patch_sample(renderer, scene, &(trc_patch){1, 2, 0.5, 0.5, 19, 3, 47}, points, &error));
    need(trc_sound(renderer, scene, &(trc_sound_block){-5, 37, TRC_SOUND_RATE}, &error));
    trc_scene_free(scene);
}

static void run_the_rest(void) {
    export_and_hear("base: ocean");
    export_and_hear(FEW_TILES);
    trc_scene *scene = scene_of("base: ocean");
    const trc_frame frame = {WIDTH, HEIGHT, 47, TRC_METHOD_MARCH, 1};
    uint8_t planes[2 * PIXELS];
    float counts[PIXELS];
    double seconds = 0;
    need(render_yuv(renderer, scene, &frame, planes, (Progress){0}, &error));
    need(trc_render_layers(renderer, scene, &frame, (trc_path_pixel[PIXELS]){0}, NULL, NULL, &error));
    need(trc_probe(renderer, scene, TRC_PROBE_WORLD, &(trc_probe_point){1, 2, 3}, 1, &(trc_surface_point){0},
                   &error));
    trc_scene *tiled = scene_of(FEW_TILES);
    need(trc_measure_hits(renderer, tiled, &frame, (const int[][2]){{1, HEIGHT - 1}}, 1, &(trc_hit){0},
                          &error));
    trc_scene_free(tiled);
    need(trc_measure_frames(renderer, scene, &frame, &frame.time, 1, &seconds, &error)); // on a GPU, peak.cl
    need(device_info(renderer->device)->is_gpu || trc_measure_peak(renderer, &(double){0}, &error));
    need(trc_profile_work(renderer, scene, &frame, counts, &(trc_work){0}, &error)); // ends the watch
    trc_scene_free(scene);
}

static bool file_was_launched(const char *name) {
    g_autofree char *path = g_build_filename("kernels/entry", name, NULL), *source = NULL;
    g_autoptr(GRegex) entries = g_regex_new("\\bKERNEL\\s+(\\w+)\\s*\\(", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool all = g_file_get_contents(path, &source, NULL, NULL) && g_regex_match(entries, source, 0, &match);
    for (; all && g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *entry = g_match_info_fetch(match, 1),
                        *key = g_strdup_printf("entry/%s %s", name, entry);
        all = g_hash_table_contains(launched, key);
    }
    if (!all)
        fprintf(stderr, "every_kernel: a kernel of %s was not launched; add a job for it\n", path);
    return all;
}

static bool all_were_launched(void) {
    g_autoptr(GDir) folder = g_dir_open("kernels/entry", 0, NULL);
    bool all = folder != NULL;
    if (!folder)
        fputs("every_kernel: there is no kernels/ here; run it from the repository root\n", stderr);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        all &= !g_str_has_suffix(name, ".cl") || file_was_launched(name);
    return all;
}

static bool launch_all(void) {
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func(g_free);
    launched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    device_watch(renderer->device, (LaunchWatcher){.launch = note_launch});
    for (size_t i = 0; i < G_N_ELEMENTS(EXACT_JOBS); i++)
        draw_exactly(&EXACT_JOBS[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(JOBS); i++)
        g_ptr_array_add(pictures, draw(&JOBS[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(SIZED_JOBS); i++)
        draw_sized(&SIZED_JOBS[i]);
    for (size_t i = 0; dialect && i < G_N_ELEMENTS(FULL_JOBS); i++)
        g_free(draw(&FULL_JOBS[i]));
    compare(pictures->pdata[0], pictures->pdata[1]);
    run_the_rest();
    printf("launched %u kernels on %s\n", g_hash_table_size(launched), device_info(renderer->device)->name);
    return all_were_launched();
}

static bool launch_faulty(void) {
    const KernelSpec spec = {.file = "faulty.cl",
                             .entry = "faulty",
                             .group_size = 2,
                             .source = "KERNEL faulty(GLOBAL int *word) { word[0] = ITEM; word[1] = 0; }"};
    need(buffer_reserve(renderer->device, &renderer->pixels, sizeof(int), &error));
    const Launch launch = {device_kernel(renderer->device, &spec, &error),
                           {1, 1},
                           &BUFFER_ARGUMENT(renderer->pixels),
                           .argument_count = 1};
    need(launch.kernel && device_launch(renderer->device, &launch, &error) &&
         device_finish(renderer->device, &error));
    return true;
}

static void pose_for(char **words) {
    DeviceLimits *limits = &renderer->device->limits;
    dialect = g_strdup_printf("dialect/%s.h", words[0]);
    limits->has_ptx = g_str_equal(words[0], "cuda");
    limits->local_memory = g_ascii_strtoull(words[1], NULL, 10);
    limits->group_size = g_ascii_strtoull(words[2], NULL, 10);
    renderer->device->info.compute_units = MANY_UNITS;
    source_folder = words[3];
}

int main(int argc, char **argv) {
    renderer = trc_renderer_open(argc > 1 ? argv[1] : NULL, &error);
    need(renderer);
    if (argc == 6)
        pose_for(argv + 2);
    const bool passed = argc > 2 && g_str_equal(argv[2], "faulty") ? launch_faulty() : launch_all();
    trc_renderer_close(renderer);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
