#include "support/picture.h"

#include "support/devices.h"

// A sample can hardly tell 0.01 % from 0.03 %, so a sample that fails is judged on this many times
// more.
enum { SECOND_LOOK = 10 };

static const double EXACT_SHARE_OFF = 2e-4; // of all pixels

double agreement_share_off(const Agreement *agreement) {
    return (double)agreement->off / (double)agreement->pixels;
}

bool agreement_is_exact(const Agreement *agreement, bool count_off_in_psnr) {
    const double decibels =
        count_off_in_psnr ? agreement_psnr(agreement) : agreement_psnr_without_off(agreement);
    return decibels >= EXACT_PSNR && agreement_share_off(agreement) <= EXACT_SHARE_OFF;
}

static void require(bool succeeded, const trc_error *error) {
    if (!succeeded)
        fail_msg("%s\n%s", error->message, error->detail);
}

Shot shot_new(const char *scene, int width, int height, double time) {
    trc_error error;
    Shot shot = {trc_scene_open(scene, &error), trc_frame_defaults(), g_string_new(scene)};
    require(shot.scene != NULL, &error);
    shot.frame.width = width;
    shot.frame.height = height;
    shot.frame.time = time;
    return shot;
}

void shot_clear(Shot *shot) {
    trc_scene_free(shot->scene);
    g_string_free(shot->words, TRUE);
}

void shot_set(Shot *shot, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    g_auto(GStrv) settings = g_strsplit(text, " ", -1);
    for (char **setting = settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        trc_error error;
        require(trc_scene_set(shot->scene, parts[0], parts[1], &error), &error);
        g_string_append_printf(shot->words, " --set %s", *setting);
    }
}

size_t shot_pixels(const Shot *shot) {
    return (size_t)shot->frame.width * (size_t)shot->frame.height;
}

Oracle *shot_oracle(const Shot *shot) {
    trc_error error;
    Oracle *oracle = oracle_new(shot->scene, &shot->frame, &error);
    require(oracle != NULL, &error);
    return oracle;
}

OracleSample shot_sample(const Shot *shot, size_t count, uint32_t seed) {
    g_autoptr(Oracle) oracle = shot_oracle(shot);
    return oracle_sample(oracle, count, seed);
}

// print_message would cut a long list of waves short.
static void print_command(const Shot *shot, const trc_renderer *renderer) {
    g_print("  trochoid render %s --method %s --size %dx%d --time %.17g --samples %d%s%s\n", shot->words->str,
            trc_method_name(shot->frame.method), shot->frame.width, shot->frame.height, shot->frame.time,
            shot->frame.samples, renderer ? " --device " : "",
            renderer ? trc_renderer_device(renderer)->id : "");
}

uint8_t *shot_render(const Shot *shot, trc_renderer *renderer) {
    uint8_t *rgba = g_malloc0_n(shot_pixels(shot), 4);
    trc_error error;
    const bool drawn = trc_render(renderer, shot->scene, &shot->frame, rgba, &error);
    if (!drawn)
        print_command(shot, renderer);
    require(drawn, &error);
    return rgba;
}

void shot_report(const Shot *shot, const trc_renderer *renderer, const Agreement *agreement) {
    const size_t width = (size_t)shot->frame.width;
    print_message("%.1f dB, %.1f without the %zu of %zu pixels that are off (%.4f %%)",
                  agreement_psnr(agreement), agreement_psnr_without_off(agreement), agreement->off,
                  agreement->pixels, 100 * agreement_share_off(agreement));
    if (agreement->off > 0)
        print_message(", such as column %zu of row %zu", agreement->last_off % width,
                      agreement->last_off / width);
    print_message(":\n");
    print_command(shot, renderer);
}

size_t shot_check(const Shot *shot, const GPtrArray *renderers, size_t count, Agreement *totals) {
    g_auto(OracleSample) sample = shot_sample(shot, count, g_str_hash(shot->words->str));
    g_auto(OracleSample) larger = {0};
    // Tiles have a tolerance of their own.
    Shot summed = *shot;
    if (scene_is_spectrum(shot->scene))
        summed.frame.method = TRC_METHOD_WALK;
    size_t failures = 0;
    for (guint i = 0; i < renderers->len; i++) {
        g_autofree uint8_t *rgba = shot_render(&summed, renderers->pdata[i]);
        Agreement agreement = agreement_with_sample(&sample, rgba);
        if (totals)
            agreement_merge(&totals[i], &agreement);
        if (agreement_is_exact(&agreement, false))
            continue;
        if (larger.count == 0)
            larger = shot_sample(shot, count * SECOND_LOOK, 0);
        agreement = agreement_with_sample(&larger, rgba);
        if (!agreement_is_exact(&agreement, false)) {
            shot_report(&summed, renderers->pdata[i], &agreement);
            failures++;
        }
    }
    return failures;
}

Agreement pictures_compare(const uint8_t *expected, const uint8_t *actual, size_t pixels) {
    Agreement agreement = {0};
    for (size_t i = 0; i < pixels; i++)
        agreement_add(&agreement, i, &expected[4 * i], &actual[4 * i]);
    return agreement;
}

static void close_renderer(gpointer renderer) {
    trc_renderer_close(renderer);
}

int renderers_open(void **state) {
    trc_error error;
    trc_device_list *list = devices_of_kind(false);
    if (list->count == 0)
        fail_msg("there is no device to test; install PoCL");
    GPtrArray *renderers = g_ptr_array_new_with_free_func(close_renderer);
    for (size_t i = 0; i < list->count; i++) {
        trc_renderer *renderer = trc_renderer_open(list->devices[i].id, &error);
        require(renderer != NULL, &error);
        g_ptr_array_add(renderers, renderer);
    }
    trc_devices_free(list);
    *state = renderers;
    return 0;
}

int renderers_close(void **state) {
    if (*state)
        g_ptr_array_unref(*state);
    return 0;
}
