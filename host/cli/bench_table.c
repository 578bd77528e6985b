#include "cli/bench_table.h"

#include <math.h>

static bool same_device(const CaseRecord *one, const CaseRecord *other) {
    return g_str_equal(one->device, other->device) && g_str_equal(one->device_id, other->device_id);
}

static bool same_family(const CaseRecord *one, const CaseRecord *other) {
    return same_device(one, other) && g_str_equal(one->workload, other->workload) &&
           g_str_equal(one->scene, other->scene) && one->width == other->width &&
           one->height == other->height && one->waves == other->waves && one->samples == other->samples;
}

static void print_number(double value, int width, int decimals) {
    if (isnan(value))
        printf(" %*s", width, "-");
    else
        printf(" %*.*f", width, decimals, value);
}

static void print_heading(const CaseRecord *record) {
    if (record->imported)
        printf("%s  (imported)\n", record->device);
    else
        printf("%s  %s  (%s)\n", record->device_id, record->device, record->driver);
    printf("    %-9s %5s %10s %10s %7s %10s %10s %7s %8s\n", "method", "grid", "median ms", "p99 ms",
           "noise %", "+ read ms", "million/s", "x march", "FLIP");
}

static void print_family(const CaseRecord *record) {
    printf("  %s, %dx%d, %d wave%s", record->scene, record->width, record->height, record->waves,
           record->waves == 1 ? "" : "s");
    if (record->samples > 1)
        printf(", %d samples", record->samples);
    putchar('\n');
}

static guint note_number(GPtrArray *notes, const char *text) {
    guint index = notes->len;
    if (!g_ptr_array_find_with_equal_func(notes, text, g_str_equal, &index))
        g_ptr_array_add(notes, (void *)text);
    return index + 1;
}

static void print_row(const CaseRecord *record, double march_seconds, GPtrArray *notes) {
    printf("    %-9s", *record->shader ? "shader" : *record->method ? record->method : record->workload);
    print_number(record->grid > 0 ? (double)record->grid : NAN, 5, 0);
    if (case_record_failed(record)) {
        printf("     FAILED [%u]\n", note_number(notes, record->failure));
        return;
    }
    print_number(record->seconds.median * 1e3, 10, 4);
    print_number(record->seconds.p99 * 1e3, 10, 4);
    print_number(record->seconds.noise * 100, 7, 1);
    print_number(record->whole_seconds * 1e3, 10, 3);
    print_number(record->items_per_second / 1e6, 10, 1);
    print_number(record->seconds.median / march_seconds, 7, 2);
    print_number(record->flip, 8, 4);
    if (record->foam_apart)
        printf(" [%u]", note_number(notes, "the compiler alters the foam's noise, so FLIP is at foam 0"));
    if (*record->warning)
        printf(" [%u]", note_number(notes, record->warning));
    putchar('\n');
}

static void print_device(const RunRecord *run, size_t first, bool *printed) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    print_heading(results_case(run, first));
    for (size_t lead = first; lead < run->cases->len; lead++) {
        const CaseRecord *leader = results_case(run, lead);
        if (printed[lead] || !same_device(leader, results_case(run, first)))
            continue;
        print_family(leader);
        double march_seconds = NAN;
        for (size_t i = lead; i < run->cases->len; i++)
            if (g_str_equal(results_case(run, i)->method, "march") &&
                same_family(leader, results_case(run, i)))
                march_seconds = results_case(run, i)->seconds.median;
        for (size_t i = lead; i < run->cases->len; i++)
            if (same_family(leader, results_case(run, i))) {
                print_row(results_case(run, i), march_seconds, notes);
                printed[i] = true;
            }
    }
    for (guint i = 0; i < notes->len; i++)
        printf("  [%u] %s\n", i + 1, (const char *)notes->pdata[i]);
}

void print_bench_table(const RunRecord *run) {
    g_autofree bool *printed = g_new0(bool, run->cases->len);
    for (size_t i = 0; i < run->cases->len; i++)
        if (!printed[i])
            print_device(run, i, printed);
    fflush(stdout);
}
