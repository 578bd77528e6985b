#include "support/faults.h"

#include "support/devices.h"

#include <sys/resource.h>

static void put_first(Program *program, const char *variable, const char *name) {
    g_autofree char *file = program_file();
    g_autofree char *build = g_path_get_dirname(file);
    g_autofree char *path = g_build_filename(build, "tests", "drivers", name, NULL);
    g_autofree char *list = g_strjoin(":", path, g_getenv(variable), NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        skip();
    program_setenv(program, variable, list);
}

void use_stand_in_gpu(Program *program) {
    put_first(program, "LD_LIBRARY_PATH", NULL);
    g_autofree char *cache = program_path(program, "cache");
    assert_int_equal(g_mkdir_with_parents(cache, 0700), 0);
    program_setenv(program, "XDG_CACHE_HOME", cache);
}

void use_faulty_opencl(Program *program) {
    put_first(program, "LD_PRELOAD", "libfaulty_opencl.so");
}

void inject_fault(Program *program, const char *name, int after) {
    g_autofree char *count = g_strdup_printf("%d", after);
    program_setenv(program, "TROCHOID_FAULT", name);
    program_setenv(program, "TROCHOID_FAULT_AFTER", count);
}

static void cap(int resource, rlim_t most) {
    if (most)
        setrlimit(resource, &(struct rlimit){most, most});
}

static void apply_caps(void *data) {
    const Caps *caps = data;
    cap(RLIMIT_CPU, caps->seconds);
    cap(RLIMIT_DATA, (rlim_t)caps->megabytes << 20);
    cap(RLIMIT_FSIZE, caps->file_bytes);
}

void set_caps(Program *program, Caps caps) {
    if (g_getenv("ASAN_OPTIONS"))
        caps = (Caps){.seconds = 5 * caps.seconds, .file_bytes = caps.file_bytes};
    g_subprocess_launcher_set_child_setup(program->launcher, apply_caps, g_memdup2(&caps, sizeof caps),
                                          g_free);
}
