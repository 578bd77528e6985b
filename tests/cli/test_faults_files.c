// SIGKILL, a disk that fills and a pipe that closes: earlier files stay whole, and the rerun finishes.
#include "bench/results/results.h"
#include "support/devices.h"
#include "support/faults.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define FILM "film ocean --size 64x36 --samples 1 "
#define FRAMES FILM "--seconds 1 -o "
#define BENCH "bench --min-time 0.001 --size 64x36,32x18 "

enum { SEED = 11, NOBODY = 65534 };

static int setup(void **state) {
    int result = program_setup(state);
    program_setenv(*state, "TMPDIR", ((Program *)*state)->folder); // so that PoCL's leftovers are seen too
    return result;
}

static void expect_no_leftovers(Program *program) {
    assert_string_equal(program_shell(program, "find . -name '?*trochoid-*' -o -name 'trochoid-*'"), "");
}

// In microseconds, once its kernels are compiled. It only scales the moments of the kills.
static double time_of(Program *program, const char *line) {
    program_succeeds(program, FILM "--seconds 0.02 -o - ");
    gint64 started = g_get_monotonic_time();
    program_succeeds(program, line);
    return (double)(g_get_monotonic_time() - started);
}

static void kill_after(Program *program, const char *line, double microseconds) {
    GSubprocess *process = program_start(program, line);
    g_usleep((gulong)microseconds);
    g_subprocess_send_signal(process, SIGKILL);
    if (program_finish(program, process) != 128 + SIGKILL && program->status != 0)
        fail_msg("trochoid %s: status %d: %s", line, program->status, program->err);
}

static void killed_frames_are_whole_and_the_rerun_makes_the_rest(void **state) {
    Program *program = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    const double whole = time_of(program, FRAMES "clean/%d.png");
    program_shell(program, "mkdir out");
    for (int i = 0; i < 6; i++) {
        kill_after(program, FRAMES "out/%d.png", whole * g_rand_double(random));
        assert_string_equal(program_shell(program, "diff -r clean out | sed '/^Only in/d'"), "");
    }
    program_succeeds(program, FRAMES "out/%d.png");
    program_shell(program, "diff -r clean out");
    expect_no_leftovers(program);
}

static GSubprocess *start_endless_film(Program *program, const char *name) {
    g_autofree char *line = g_strconcat(FILM "--seconds 100000 -o ", name, NULL);
    GSubprocess *process = program_start(program, line);
    g_autofree char *wait =
        g_strdup_printf("for i in $(seq 6000); do test -s .trochoid-*-%s-* && exit; sleep 0.02; done; exit 1",
                        g_subprocess_get_identifier(process));
    program_shell(program, wait);
    return process;
}

static void a_killed_film_leaves_the_earlier_one_and_nothing_piles_up(void **state) {
    Program *program = *state;
    g_autofree char *ffmpeg = g_find_program_in_path("ffmpeg");
    const char *const names[] = {"a.y4m", ffmpeg ? "a.mp4" : "a.y4m", "a.y4m"};
    program_write(program, "earlier", "an earlier film");
    program_write(program, ".trochoid-0123456789ab-2147483647-abcdef", "another machine's");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        program_write(program, names[i], "an earlier film");
        GSubprocess *process = start_endless_film(program, names[i]);
        program_succeeds(program, "waves ocean -o waves.csv"); // which must spare a running film
        g_subprocess_send_signal(process, SIGKILL);
        assert_int_equal(program_finish(program, process), 128 + SIGKILL);
        assert_true(program_files_equal(program, names[i], "earlier"));
        assert_string_equal(program_shell(program, "ls -d .trochoid-* | wc -l | tr -d ' '"), "2\n");
    }
    program_succeeds(program, FRAMES "a.y4m");
    program_shell(program, "rm .trochoid-0123456789ab-*");
    expect_no_leftovers(program);
}

// Every result file must open. Returns how many are unfinished.
static int unfinished_runs(Program *program) {
    g_auto(GStrv) names = g_strsplit(program_shell(program, "ls results/*/*/*"), "\n", -1);
    int unfinished = 0;
    for (char **name = names; **name; name++) {
        g_autofree char *path = program_path(program, *name);
        g_autoptr(RunRecord) run = results_read(path, NULL);
        assert_non_null(run);
        assert_true(!run->complete || run->cases->len == 2);
        unfinished += !run->complete;
    }
    return unfinished;
}

static void a_killed_bench_is_finished_by_the_rerun(void **state) {
    Program *program = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    program_succeeds(program, BENCH);
    const double whole = time_of(program, BENCH);
    for (int i = 0; i < 4; i++) {
        kill_after(program, BENCH, whole * g_rand_double_range(random, 0.5, 1));
        assert_in_range(unfinished_runs(program), 0, 1);
    }
    program_succeeds(program, BENCH);
    assert_int_equal(unfinished_runs(program), 0);
    expect_no_leftovers(program);
}

// A cap on a file's size fails a write part-way, as a full disk does.
static void a_disk_that_fills_leaves_the_earlier_file(void **state) {
    static const char *const JOBS[][2] = {{FRAMES "a.y4m", "a.y4m"},
                                          {FRAMES "%d.png", "0.png"},
                                          {"sound ocean --seconds 1 -o a.wav", "a.wav"},
                                          {"render ocean --size 64x36 -o a.png", "a.png"}};
    Program *program = *state;
    use_stand_in_gpu(program);
    program_write(program, "earlier", "an earlier file");
    set_caps(program, (Caps){.file_bytes = 500});
    for (size_t i = 0; i < G_N_ELEMENTS(JOBS); i++) {
        program_write(program, JOBS[i][1], "an earlier file");
        program_fails(program, JOBS[i][0], 1, "File too large");
        assert_true(program_files_equal(program, JOBS[i][1], "earlier"));
    }
    program_write(program, "own.csv", "device,width,height,waves,grid,ms\nM1,640,360,8,96,1\n");
    assert_int_equal(program_run(program, "bench --import own.csv"), 1);
    assert_non_null(strstr(program->err, "File too large"));
    assert_string_equal(program_shell(program, "find results -type f"), "");
    expect_no_leftovers(program);
}

static void a_bench_with_no_reader_keeps_its_results(void **state) {
    Program *program = *state;
    program_shell(program, "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; trochoid " BENCH ">&4; test $? = 1");
    assert_non_null(strstr(program->err, "Broken pipe"));
    assert_int_equal(unfinished_runs(program), 0);
}

static void a_new_file_never_replaces_one_made_meanwhile(void **state) {
    g_autofree char *path = program_path(*state, "run.json");
    trc_output *output = trc_output_open(path, NULL);
    program_write(*state, "run.json", "another run's");
    bool taken = false;
    assert_false(trc_output_commit_new(output, &taken, NULL));
    assert_true(taken);
    assert_string_equal(program_shell(*state, "cat run.json"), "another run's");
    expect_no_leftovers(*state);
}

static void tidying_spares_a_file_that_is_being_written(void **state) {
    g_autofree char *path = program_path(*state, "slow.csv");
    trc_output *output = trc_output_open(path, NULL);
    program_succeeds(*state, "waves ocean -o quick.csv");
    assert_true(trc_output_commit(output, NULL));
}

static void a_read_only_file_is_not_replaced(void **state) {
    program_shell(*state, "chmod 777 . && touch kept open && chmod 444 kept && chmod 666 open");
    const pid_t child = fork();
    if (child == 0) {
        // No file is read-only to root.
        const bool is_user =
            chdir(((Program *)*state)->folder) == 0 && (geteuid() != 0 || setuid(NOBODY) == 0);
        _exit(is_user && trc_output_open("open", NULL) && !trc_output_open("kept", NULL) ? 0 : 1);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, setup, program_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(killed_frames_are_whole_and_the_rerun_makes_the_rest),
        TEST(a_killed_film_leaves_the_earlier_one_and_nothing_piles_up),
        TEST(a_killed_bench_is_finished_by_the_rerun),
        TEST(a_disk_that_fills_leaves_the_earlier_file),
        TEST(a_bench_with_no_reader_keeps_its_results),
        TEST(a_new_file_never_replaces_one_made_meanwhile),
        TEST(tidying_spares_a_file_that_is_being_written),
        TEST(a_read_only_file_is_not_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
