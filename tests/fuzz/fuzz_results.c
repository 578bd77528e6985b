// A result file. One that opens must open again once it is written back, as when a run resumes.
#include "fuzz.h"

#include "bench/results/results.h"
#include "support/results.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
// NOLINTEND(readability-identifier-naming)

// Changed bytes seldom get past Jansson, so most mutants have one "key": value line given another value.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    static const char *const VALUES[] = {"null",
                                         "true",
                                         "false",
                                         "0",
                                         "1",
                                         "-1",
                                         "0.5",
                                         "1e308",
                                         "-1e308",
                                         "1e-320",
                                         "[]",
                                         "{}",
                                         "2147483648",
                                         "-2147483649",
                                         "9223372036854775807",
                                         "\"\"",
                                         "\"\\n\"",
                                         "\"ms\"",
                                         "\"aggregate\""};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    const char *colon = strstr(text->str + g_rand_int_range(random, 0, (int)size + 1), "\": ");
    if (!colon || g_rand_int_range(random, 0, 4) == 0)
        return LLVMFuzzerMutate(data, size, room);
    const gssize start = colon + strlen("\": ") - text->str;
    g_string_erase(text, start, (gssize)strcspn(text->str + start, ",\n"));
    g_string_insert(text, start, VALUES[g_rand_int_range(random, 0, G_N_ELEMENTS(VALUES))]);
    memcpy(data, text->str, MIN(text->len, room));
    return MIN(text->len, room);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_write(data, size);
    trc_error error = {0};
    g_autoptr(RunRecord) run = results_read(FUZZ_FILE, &error);
    if (!run) {
        fuzz_check_refusal(&error);
        return 0;
    }
    g_assert_cmpint(remove(FUZZ_FILE), ==, 0); // replacing it would wait for the disk
    g_autoptr(RunRecord) again =
        results_write(run, FUZZ_FILE, &error) ? results_read(FUZZ_FILE, &error) : NULL;
    if (!again)
        g_error("a result file does not survive saving: %s", error.message);
    g_assert_cmpuint(again->cases->len, ==, run->cases->len);
    return 0;
}
