// The record in an image. Few mutants of a PNG pass its checksums, so an input that does not start as an
// image is taken as keys and texts, parted by |, and written into a sound one.
#include "fuzz.h"

#include "media/png_file.h"

static bool wrap_in_png(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) parts = g_strsplit(text, "|", -1);
    size_t count = g_strv_length(parts) / 2;
    g_autofree ImageText *texts = g_new(ImageText, count);
    for (size_t i = 0; i < count; i++)
        texts[i] = (ImageText){parts[2 * i], parts[2 * i + 1]};
    g_assert_cmpint(remove(FUZZ_FILE), ==, 0); // replacing it would wait for the disk
    trc_output *output = trc_output_open(FUZZ_FILE, NULL);
    if (write_png(output, &(Picture){1, 1, (const uint8_t[4]){0}, texts, count}, NULL))
        return trc_output_commit(output, NULL);
    trc_output_abort(output);
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_write(data, size);
    if (!trc_source_is_image(FUZZ_FILE) && !wrap_in_png(data, size))
        return 0;
    trc_error error = {0};
    trc_image_record record;
    if (trc_image_read_record(FUZZ_FILE, &record, &error))
        fuzz_check_scene(record.scene);
    else
        fuzz_check_refusal(&error);
    return 0;
}
