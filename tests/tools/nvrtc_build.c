// nvrtc_build ARCHITECTURE FILE: compiles a source that every_kernel wrote, for a GPU such as sm_61, and
// prints the compiler's account of its registers and spills.
#include "device/cuda/nvrtc.h"

#include <stdio.h>
#include <stdlib.h>

enum { NEWEST_MAJOR = 20 };

int main(int argc, char **argv) {
    Nvrtc nvrtc;
    NvrtcProgram program = NULL;
    g_autofree char *source = NULL;
    if (argc != 3 || !g_str_has_prefix(argv[1], "sm_") ||
        !g_file_get_contents(argv[2], &source, NULL, NULL) ||
        !nvrtc_open(&nvrtc, NEWEST_MAJOR, (int)strtol(argv[1] + 3, NULL, 10)) ||
        nvrtc.CreateProgram(&program, source, "kernel", 0, NULL, NULL) != 0) {
        fputs("nvrtc_build: give an architecture that an installed NVRTC knows, and a source file\n", stderr);
        return EXIT_FAILURE;
    }
    g_autofree char *target = g_strconcat("--gpu-architecture=", argv[1], NULL);
    const char *options[] = {target, "--ptxas-options=-v", NVRTC_OPTIONS};
    const int result = nvrtc.CompileProgram(program, G_N_ELEMENTS(options), options);
    size_t size = 0;
    nvrtc.GetProgramLogSize(program, &size);
    g_autofree char *log = g_malloc0(size + 1);
    nvrtc.GetProgramLog(program, log);
    puts(log);
    nvrtc.DestroyProgram(&program);
    return result == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
