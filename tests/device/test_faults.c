// Drivers that are absent or that fail, through the real program and the drivers of tests/drivers/.
#include "bench/results/results.h"
#include "support/devices.h"
#include "support/faults.h"

#define RENDER "render ocean --size 48x27 "
#define FILM "film ocean --size 64x36 --samples 1 --seconds 0.1 "

// A command line, and the earlier file that it would replace.
static const char *const JOBS[][2] = {
    {RENDER "-o a.png", "a.png"},
    {RENDER "--method grid --waves 70 -o a.png", "a.png"},
    {RENDER "--method path --samples 2 -o a.png", "a.png"},
    {"sound ocean --seconds 3 -o a.wav", "a.wav"},
    {FILM "-o a.y4m", "a.y4m"},
    {"probe ocean points.csv -o a.csv", "a.csv"},
    {"diff in.png in.png -o a.png", "a.png"},
    {"compare ocean --size 48x27 --methods march,grid -o a.html", "a.html"},
};

// Lets the fault strike ever later, until the job outruns it.
static void fail_throughout(Program *program, const char *line, const char *output, const char *fault,
                            const char *cause) {
    program_write(program, "earlier", "an earlier file");
    program_write(program, output, "an earlier file");
    const unsigned files = program_file_count(program);
    int after = 0;
    for (inject_fault(program, fault, 0); program_run(program, line) != 0;) {
        program_expect_failure(program, line, 1, cause);
        assert_true(program_files_equal(program, output, "earlier"));
        assert_int_equal(program_file_count(program), files);
        inject_fault(program, fault, after = 3 * after + 1);
        assert_in_range(after, 1, 100000);
    }
    assert_true(after > 0);
}

static void fail_every_job(Program *program, const char *fault, const char *cause) {
    use_stand_in_gpu(program);
    program_write(program, "points.csv", "x,z,time\n1,2,3\n");
    program_succeeds(program, RENDER "-o in.png");
    for (size_t i = 0; i < G_N_ELEMENTS(JOBS); i++)
        fail_throughout(program, JOBS[i][0], JOBS[i][1], fault, cause);
}

static void a_gpu_runs_out_of_memory(void **state) {
    fail_every_job(*state, "memory", "out of memory; ask for less");
}

static void a_gpu_is_lost(void **state) {
    fail_every_job(*state, "lost", "another device");
}

static void a_gpu_is_lost_while_ffmpeg_runs(void **state) {
    g_autofree char *ffmpeg = g_find_program_in_path("ffmpeg");
    if (!ffmpeg)
        skip();
    use_stand_in_gpu(*state);
    inject_fault(*state, "lost", 100);
    program_fails(*state, "film ocean --size 64x36 --samples 1", 1, "another device");
    assert_int_equal(program_file_count(*state), 1);
}

static void opencl_fails_alike(void **state) {
    use_faulty_opencl(*state);
    fail_throughout(*state, RENDER "--device cpu -o a.png", "a.png", "memory", "out of memory; ask for less");
    fail_throughout(*state, FILM "--device cpu -o a.y4m", "a.y4m", "lost", "another device");
}

static void a_bench_that_loses_its_device_is_finished_by_the_rerun(void **state) {
    static const char LINE[] = "bench --device cpu --min-time 0.001 --size 64x36 -o run.json";
    Program *program = *state;
    use_faulty_opencl(program);
    inject_fault(program, "lost", 3);
    assert_int_equal(program_run(program, LINE), 1);
    assert_non_null(strstr(program->err, "another device"));
    inject_fault(program, "none", 0);
    program_succeeds(program, LINE);
    g_autofree char *path = program_path(program, "run.json");
    g_autoptr(RunRecord) run = results_read(path, NULL);
    assert_true(run && run->complete && run->cases->len == 1 && !case_record_failed(results_case(run, 0)));
}

static void a_kernel_that_fails_to_compile_shows_its_log(void **state) {
    Program *program = *state;
    use_stand_in_gpu(program);
    inject_fault(program, "compile", 0);
    static const char *const LINES[] = {RENDER, FILM "-o a.y4m", "sound ocean", "profile ocean --size 48x27"};
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        assert_int_equal(program_run(program, LINES[i]), 1);
        assert_true(g_str_has_prefix(program->err, "trochoid: the driver could not compile "));
        assert_true(
            g_str_has_suffix(program->err, "\nsea/waves.h(7): error: the first line\nthe second line\n"));
    }
    assert_int_equal(program_file_count(program), 1);
}

static void a_driver_without_nvrtc_says_what_to_install(void **state) {
    use_stand_in_gpu(*state);
    inject_fault(*state, "no-nvrtc", 0);
    const char *listed = program_succeeds(*state, "devices");
    assert_non_null(strstr(listed, "cuda absent: CUDA has a driver but no NVRTC"));
    assert_non_null(strstr(listed, "opencl:0"));
    program_refuses(*state, RENDER "--device cuda:0", "install the CUDA toolkit");
}

static void cuda_tells_the_driver_s_own_version(void **state) {
    use_stand_in_gpu(*state);
    assert_non_null(strstr(program_succeeds(*state, "devices --device cuda:0 --json"),
                           "\"CUDA 99.0, NVRTC 99.0, driver 990.12.03\""));
}

static void no_platform_says_what_to_install(void **state) {
    Program *program = *state;
#ifdef __APPLE__
    skip(); // its OpenCL cannot be hidden
#endif
    program_setenv(program, "OCL_ICD_VENDORS", program->folder);
    g_subprocess_launcher_unsetenv(program->launcher, "OCL_ICD_FILENAMES");
    program_setenv(program, "CUDA_VISIBLE_DEVICES", "");
    program_setenv(program, "VK_DRIVER_FILES", "none.json");
    program_setenv(program, "VK_ICD_FILENAMES", "none.json");
    static const char *const LINES[] = {RENDER, RENDER "--device cpu", FILM "-o a.y4m", "sound ocean",
                                        "bench"};
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++)
        program_fails(program, LINES[i], 1, "pocl-opencl-icd");
    assert_int_equal(program_file_count(program), 0);
    program_succeeds(program, "waves ocean");
}

static void the_soak_notices_a_leak(void **state) {
    if (g_getenv("ASAN_OPTIONS"))
        skip(); // it holds freed memory back
    use_stand_in_gpu(*state);
    assert_non_null(strstr(program_shell(*state, "\"${0%/*}/tests/soak\" cuda:0 120"), "device: 0 to 0 KiB"));
    inject_fault(*state, "leak", 0);
    assert_non_null(strstr(program_shell(*state, "! \"${0%/*}/tests/soak\" cuda:0 120 2>&1"), "memory grew"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_gpu_runs_out_of_memory),
        PROGRAM_TEST(a_gpu_is_lost),
        PROGRAM_TEST(a_gpu_is_lost_while_ffmpeg_runs),
        PROGRAM_TEST(opencl_fails_alike),
        PROGRAM_TEST(a_bench_that_loses_its_device_is_finished_by_the_rerun),
        PROGRAM_TEST(a_kernel_that_fails_to_compile_shows_its_log),
        PROGRAM_TEST(a_driver_without_nvrtc_says_what_to_install),
        PROGRAM_TEST(cuda_tells_the_driver_s_own_version),
        PROGRAM_TEST(no_platform_says_what_to_install),
        PROGRAM_TEST(the_soak_notices_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
