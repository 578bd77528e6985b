// Whatever state the kernel cache is in, the program gives the same answer and says nothing of it.
#include "support/devices.h"
#include "support/faults.h"

// Its kernel is the quickest to compile.
#define PROBE "probe ocean points.csv --device "
#define DAMAGE(folder)                                                                                       \
    "find " folder " -type f -size +0 | while read -r f; do printf junk >\"$f\"; echo; done"

static char *first_answer(Program *program, const char *line) {
    program_write(program, "points.csv", "x,z,time\n1,2,3\n");
    return g_strdup(program_succeeds(program, line));
}

static void expect_answer(Program *program, GSubprocess *process, const char *answer) {
    program_finish(program, process);
    assert_string_equal(program->err, "");
    assert_int_equal(program->status, 0);
    assert_string_equal(program->out, answer);
}

static void set_folder(Program *program, const char *variable, const char *name) {
    g_autofree char *path = program_path(program, name);
    program_setenv(program, variable, path);
}

static void run_twenty(Program *program, const char *line, const char *answer) {
    GSubprocess *processes[20];
    for (size_t i = 0; i < G_N_ELEMENTS(processes); i++)
        processes[i] = program_start(program, line);
    for (size_t i = 0; i < G_N_ELEMENTS(processes); i++)
        expect_answer(program, processes[i], answer);
}

static void pocl_survives_damage_to_either_cache_and_having_no_home(void **state) {
    Program *program = *state;
    set_folder(program, "XDG_CACHE_HOME", "cache");
    set_folder(program, "TMPDIR", "tmp");
    set_folder(program, "POCL_CACHE_DIR", "cache/pocl/kcache"); // where it would go by itself
    g_autofree char *answer = first_answer(program, PROBE "cpu");
    g_subprocess_launcher_unsetenv(program->launcher, "POCL_CACHE_DIR");
    if (!*program_shell(program, DAMAGE("cache/pocl")))
        skip(); // the CPU's driver is not PoCL
    run_twenty(program, PROBE "cpu", answer);
    assert_string_not_equal(program_shell(program, DAMAGE("cache/trochoid")), "");
    expect_answer(program, program_start(program, PROBE "cpu"), answer);
    assert_string_equal(program_shell(program, "ls -A tmp"), "");

    // Not even root can make a folder under a file.
    g_subprocess_launcher_unsetenv(program->launcher, "XDG_CACHE_HOME");
    set_folder(program, "HOME", "points.csv/home");
    set_folder(program, "TMPDIR", "points.csv/tmp");
    expect_answer(program, program_start(program, PROBE "cpu"), answer);
}

static void twenty_processes_fill_one_cache(void **state) {
    Program *program = *state;
    use_stand_in_gpu(program);
    g_autofree char *answer = first_answer(program, PROBE "cuda:0");
    program_shell(program, "rm -r cache");
    run_twenty(program, PROBE "cuda:0", answer);
    assert_string_equal(program_shell(program, "ls -A cache/trochoid/kernels | wc -l"),
                        "2\n"); // with peak.cl
    inject_fault(program, "compile", 0);
    expect_answer(program, program_start(program, PROBE "cuda:0"), answer);
}

static void a_binary_that_the_driver_refuses_is_replaced(void **state) {
    Program *program = *state;
    use_stand_in_gpu(program);
    g_autofree char *answer = first_answer(program, PROBE "cuda:0");
    inject_fault(program, "stale", 0);
    program_shell(program, "chmod -R a-w cache");
    expect_answer(program, program_start(program, PROBE "cuda:0"), answer);
    program_shell(program, "chmod -R u+w cache");
    expect_answer(program, program_start(program, PROBE "cuda:0"), answer);
    assert_string_equal(program_shell(program, "tail -qc 4 cache/trochoid/kernels/* | grep -ac new"), "1\n");
}

static void a_cache_with_no_room_only_costs_time(void **state) {
    Program *program = *state;
    use_stand_in_gpu(program);
    set_caps(program, (Caps){.file_bytes = 1});
    g_free(first_answer(program, PROBE "cuda:0"));
    assert_string_equal(program_shell(program, "find cache -type f"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(pocl_survives_damage_to_either_cache_and_having_no_home),
        PROGRAM_TEST(twenty_processes_fill_one_cache),
        PROGRAM_TEST(a_binary_that_the_driver_refuses_is_replaced),
        PROGRAM_TEST(a_cache_with_no_room_only_costs_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
