// trochoid diff
#include "bench/compare/image.h"
#include "bench/compare/settings.h"
#include "cli/console.h"
#include "cli/destination.h"

static bool check_sizes(const Arguments *arguments, Size a, Size b, trc_error *error) {
    return (a.width == b.width && a.height == b.height) ||
           trc_fail(error, TRC_ERROR_INPUT,
                    "%s is %dx%d but %s is %dx%d; crop one, or render again with the other's --size",
                    operand(arguments, 0), a.width, a.height, operand(arguments, 1), b.width, b.height);
}

static bool open_map(Destination *map_file, const Arguments *arguments, trc_error *error) {
    const char *path = option_text(arguments, "output");
    if (!path)
        return true;
    g_autofree char *extension = extension_of(path);
    if (*extension && !g_str_equal(extension, ".png"))
        return trc_fail(error, TRC_ERROR_INPUT, "the error map is a PNG; end '%s' with .png", path);
    return destination_open_result(map_file, arguments, error);
}

// Paints over `rgba`.
static bool write_map(Destination *map_file, const uint8_t *map, Size size, uint8_t *rgba, trc_error *error) {
    paint_errors(map, size_area(size), rgba);
    g_autoptr(GBytes) png = encode_pixels(rgba, size, error);
    if (!png)
        return false;
    fwrite(g_bytes_get_data(png, NULL), 1, g_bytes_get_size(png), map_file->stream);
    return destination_commit(map_file, error);
}

// `map_file` is open only with -o.
static bool measure(const Arguments *arguments, trc_png *first, trc_png *second, Destination *map_file,
                    trc_difference *difference, trc_error *error) {
    Size size = png_size(first);
    g_autofree uint8_t *a = read_pixels(arguments, first, operand(arguments, 0), error);
    g_autofree uint8_t *b = a ? read_pixels(arguments, second, operand(arguments, 1), error) : NULL;
    g_autofree uint8_t *map = b && map_file->stream ? new_pixels(size, 1, error) : NULL;
    if (!b || (map_file->stream && !map))
        return false;
    g_autoptr(trc_renderer) renderer = trc_renderer_open(option_text(arguments, "device"), error);
    g_autoptr(trc_reference) reference =
        renderer ? trc_reference_new(renderer, a, size.width, size.height, error) : NULL;
    return reference && trc_reference_compare(reference, b, difference, map, error) &&
           (!map || write_map(map_file, map, size, b, error));
}

// NULL unless both images record their settings.
static json_t *compare_records(const Arguments *arguments) {
    g_autoptr(json_t) a = recorded_settings(operand(arguments, 0));
    g_autoptr(json_t) b = a ? recorded_settings(operand(arguments, 1)) : NULL;
    return b ? differing_settings(a, b) : NULL;
}

static void print_text(FILE *stream, trc_difference difference, json_t *settings) {
    DifferenceText text = difference_text(difference);
    fprintf(stream, "FLIP  %s\nPSNR  %s\noff   %s of pixels, by more than %d levels\n", text.flip, text.psnr,
            text.off, TRC_OFF_LEVELS);
    if (!settings)
        return;
    fputs(json_object_size(settings) ? "\nSettings that differ:\n" : "\nThe settings are the same.\n",
          stream);
    const char *key;
    json_t *pair;
    json_object_foreach (settings, key, pair) {
        fprintf(stream, "  %-14s %s -> %s\n", key, json_string_value(json_array_get(pair, 0)),
                json_string_value(json_array_get(pair, 1)));
    }
}

static bool run(const Arguments *arguments, trc_error *error) {
    g_autoptr(trc_png) first = trc_png_open(operand(arguments, 0), error);
    g_autoptr(trc_png) second = first ? trc_png_open(operand(arguments, 1), error) : NULL;
    FILE *summary = summary_stream(option_text(arguments, "output"));
    g_auto(Destination) map_file = {0};
    trc_difference difference;
    if (!second || !check_sizes(arguments, png_size(first), png_size(second), error) ||
        !open_map(&map_file, arguments, error) ||
        !measure(arguments, first, second, &map_file, &difference, error))
        return false;
    g_autoptr(json_t) settings = compare_records(arguments);
    if (!option_given(arguments, "json")) {
        print_text(summary, difference, settings);
        return true;
    }
    json_t *result = json_difference(difference);
    json_object_update_new(result, json_pack("{si si sO?}", "width", png_size(first).width, "height",
                                             png_size(first).height, "settings", settings));
    print_json(summary, result);
    return true;
}

const Command diff_command = {
    .name = "diff",
    .operands = "A B",
    .summary = "Measure how far two images are apart",
    .details =
        "A and B are PNG files of one size. Prints their mean FLIP, their PSNR and the share of pixels\n"
        "that are off, and for two frames of trochoid's, the settings in which they differ. -o writes\n"
        "the error map as a PNG.",
    .min_operands = 2,
    .max_operands = 2,
    .shared = OPTION_OUTPUT | OPTION_JSON | OPTION_DEVICE,
    .run = run,
};
