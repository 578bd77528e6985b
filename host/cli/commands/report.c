// trochoid report
#include "bench/report/report.h"

#include "cli/console.h"
#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/page_files.h"

#include <string.h>

static const char DEFAULT_FOLDER[] = "results";
static const char DEFAULT_PAGE[] = "report.html";

// A page for the file at `path`, or Markdown without plots for standard output.
static Page *page_for(const char *path, trc_error *error) {
    static const char TITLE[] = "Trochoid benchmarks";
    if (g_str_equal(path, "-"))
        return page_new(PAGE_MARKDOWN, TITLE, NULL);
    g_autofree char *extension = extension_of(path);
    if (!g_strv_contains((const char *[]){".md", ".html", ".htm", NULL}, extension)) {
        trc_fail(error, TRC_ERROR_INPUT,
                 "cannot tell what to write to %s; end its name in .html, .md or .csv", path);
        return NULL;
    }
    g_autofree char *stem = g_path_get_basename(path);
    *strrchr(stem, '.') = '\0';
    return page_new(g_str_equal(extension, ".md") ? PAGE_MARKDOWN : PAGE_HTML, TITLE, stem);
}

static bool write_page(const Arguments *arguments, const char *path, const Field *field,
                       const GArray *verdicts, trc_error *error) {
    g_autoptr(Page) page = page_for(path, error);
    g_auto(Destination) out = {0};
    if (!page || !destination_open(&out, path, error))
        return false;
    Progress progress = progress_start(arguments, "report");
    report_write(page, field, verdicts);
    progress_end(&progress);
    if (!page_finish(page, error) || !commit_page_files(page, path, &out, error))
        return false;
    const guint images = g_hash_table_size(page->images);
    if (!g_str_equal(path, "-"))
        remark(arguments, "wrote %s%s", path, images ? words(" and %u plots beside it", images).text : "");
    return true;
}

static bool write_csv(const Arguments *arguments, const char *path, const json_t *cases, trc_error *error) {
    g_auto(Destination) out = {0};
    if (!destination_open(&out, path, error))
        return false;
    g_autofree char *table = report_csv(cases);
    fputs(table, out.stream);
    if (!destination_commit(&out, error))
        return false;
    remark(arguments, "wrote %s", path);
    return true;
}

static Shelf *read_inputs(const char *const *paths, const char *except, trc_error *error) {
    Shelf *shelf = shelf_read(paths, except, error);
    for (guint i = 0; shelf && i < shelf->paths->len; i++)
        input_add(shelf->paths->pdata[i]);
    return shelf;
}

static Shelf *read_operands(const Arguments *arguments, trc_error *error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (unsigned i = 0; operand(arguments, i); i++)
        g_ptr_array_add(paths, (gpointer)operand(arguments, i));
    if (paths->len == 0 && !g_file_test(DEFAULT_FOLDER, G_FILE_TEST_IS_DIR)) {
        trc_fail(error, TRC_ERROR_INPUT,
                 "there is no %s folder here; name result files, or run 'trochoid bench' first",
                 DEFAULT_FOLDER);
        return NULL;
    }
    if (paths->len == 0)
        g_ptr_array_add(paths, (gpointer)DEFAULT_FOLDER);
    g_ptr_array_add(paths, NULL);
    return read_inputs((const char *const *)paths->pdata, option_text(arguments, "baseline"), error);
}

static bool run(const Arguments *arguments, trc_error *error) {
    const bool json = option_given(arguments, "json");
    const char *earlier = option_text(arguments, "baseline");
    const char *path = option_given(arguments, "output") ? option_text(arguments, "output")
                       : json || earlier                 ? NULL
                                                         : DEFAULT_PAGE;
    const bool page_is_printed = path && g_str_equal(path, "-");
    if (json && page_is_printed)
        return trc_fail(error, TRC_ERROR_INPUT, "--json and -o - both use standard output; give -o a file");
    g_autoptr(Shelf) shelf = read_operands(arguments, error);
    g_autoptr(Shelf) baseline =
        shelf && earlier ? read_inputs((const char *[]){earlier, NULL}, NULL, error) : NULL;
    g_autoptr(GArray) verdicts = baseline ? verdicts_of(shelf, baseline, error) : NULL;
    g_autoptr(Field) field = shelf && (verdicts || !earlier)
                                 ? field_of(shelf, option_text(arguments, "relative-to"), error)
                                 : NULL;
    if (!field)
        return false;
    g_autofree char *extension = extension_of(path ? path : "");
    const bool is_csv = g_str_equal(extension, ".csv");
    g_autoptr(json_t) cases = json || is_csv ? report_json(shelf, field, verdicts) : NULL;
    if (path && !(is_csv ? write_csv(arguments, path, cases, error)
                         : write_page(arguments, path, field, verdicts, error)))
        return false;
    if (json) {
        print_json(stdout, g_steal_pointer(&cases));
    } else if (verdicts && !page_is_printed) {
        g_auto(Table) table = verdicts_table(verdicts);
        table_print(&table, stdout);
        g_autofree char *drivers = verdicts_drivers(verdicts);
        printf("%s%s\n", drivers, verdicts_summary(verdicts).text);
    }
    if (!check_written(stdout, "standard output", error))
        return false;
    const int regressions = verdicts ? verdicts_regressions(verdicts) : 0;
    return regressions == 0 || trc_fail(error, TRC_ERROR_DEVICE, "%d of %u cases regressed against %s",
                                        regressions, verdicts->len, earlier);
}

const Command report_command = {
    .name = "report",
    .operands = "[FILE|DIR]...",
    .summary = "Rank devices and plot result files, or check them against a baseline",
    .details =
        "Reads results/ and writes report.html, unless told otherwise. -o NAME.md writes Markdown, with its\n"
        "plots beside it, and -o - prints it without them. -o NAME.csv writes a row for each case.\n"
        "With --baseline or --json, only -o writes a page.",
    .shared = OPTION_OUTPUT | OPTION_JSON,
    .own = (const Option[]){{.name = "baseline",
                             .value = "FILE",
                             .help = "Judge each case against this run; exit 1 on a regression"},
                            {.name = "relative-to",
                             .value = "DEVICE",
                             .help = "Compare the other devices with this one, by part of its name"},
                            {0}},
    .run = run,
};
