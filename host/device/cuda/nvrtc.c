#include "device/cuda/nvrtc.h"

#include "device/source.h"

// The newest architecture that it knows and that the GPU can run, or 0.
static int nearest_architecture(const Nvrtc *nvrtc, int architecture) {
    int count = 0, nearest = 0;
    if (nvrtc->GetNumSupportedArchs(&count) || count <= 0)
        return 0;
    g_autofree int *known = g_new0(int, (size_t)count);
    nvrtc->GetSupportedArchs(known);
    for (int i = 0; i < count; i++)
        if (known[i] <= architecture)
            nearest = MAX(nearest, known[i]);
    return nearest;
}

// `prefix` is a folder with its last slash, or "" for the loader's own search.
static bool open_at(Nvrtc *nvrtc, const char *prefix, int major, int architecture) {
    // Every release from 11.2 to 11.8 has the first one's name.
    g_autofree char *path = g_strdup_printf("%slibnvrtc.so.%d%s", prefix, major, major == 11 ? ".2" : "");
    if (!library_load(path, "nvrtc", LIBRARY_NAMES(NVRTC_FUNCTIONS), nvrtc) ||
        nvrtc->Version(&nvrtc->major, &nvrtc->minor) || !nearest_architecture(nvrtc, architecture))
        return false;
    if (prefix[0]) {
        // NVRTC asks for this by its bare name, which finds it off the search path only if already loaded.
        g_autofree char *builtins =
            g_strdup_printf("%slibnvrtc-builtins.so.%d.%d", prefix, nvrtc->major, nvrtc->minor);
        library_load(builtins, "", (const char *[]){NULL}, NULL);
    }
    return true;
}

static bool open_major(Nvrtc *nvrtc, int major, int architecture) {
    if (open_at(nvrtc, "", major, architecture))
        return true;
    const char *roots[] = {g_getenv("CUDA_HOME"), g_getenv("CUDA_PATH"), g_getenv("CONDA_PREFIX"),
                           "/usr/local/cuda", "/opt/cuda"};
    const char *folders[] = {"lib64", "lib"};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
        for (size_t j = 0; roots[i] && j < G_N_ELEMENTS(folders); j++) {
            g_autofree char *prefix = g_strdup_printf("%s/%s/", roots[i], folders[j]);
            if (open_at(nvrtc, prefix, major, architecture))
                return true;
        }
    return false;
}

bool nvrtc_open(Nvrtc *nvrtc, int newest_major, int architecture) {
    for (int major = newest_major; major >= 11; major--)
        if (open_major(nvrtc, major, architecture))
            return true;
    return false;
}

// One of a program's outputs, followed by a NUL; NULL if it has none.
static GBytes *take_output(NvrtcProgram program, int (*get_size)(NvrtcProgram, size_t *),
                           int (*get)(NvrtcProgram, char *)) {
    size_t size = 0;
    if (get_size(program, &size) || !size)
        return NULL;
    g_autofree char *data = g_malloc0(size + 1);
    return get(program, data) ? NULL : g_bytes_new_take(g_steal_pointer(&data), size);
}

GBytes *nvrtc_compile(const Nvrtc *nvrtc, int architecture, const char *file, const char *source,
                      trc_error *error) {
    int nearest = nearest_architecture(nvrtc, architecture);
    bool native = nearest == architecture;
    g_autofree char *target = g_strdup_printf("--gpu-architecture=%s_%d", native ? "sm" : "compute", nearest);
    const char *options[] = {target, NVRTC_OPTIONS};
    NvrtcProgram program = NULL;
    int result = nvrtc->CreateProgram(&program, source, file, 0, NULL, NULL);
    if (result) {
        fail_to_compile(error, file, nvrtc->GetErrorString(result));
        return NULL;
    }
    GBytes *binary = NULL;
    result = nvrtc->CompileProgram(program, G_N_ELEMENTS(options), options);
    if (!result)
        binary = native ? take_output(program, nvrtc->GetCUBINSize, nvrtc->GetCUBIN)
                        : take_output(program, nvrtc->GetPTXSize, nvrtc->GetPTX);
    if (!binary) {
        g_autoptr(GBytes) log = take_output(program, nvrtc->GetProgramLogSize, nvrtc->GetProgramLog);
        bool has_log = log && g_bytes_get_size(log) > 1;
        fail_to_compile(error, file, has_log ? g_bytes_get_data(log, NULL) : nvrtc->GetErrorString(result));
    }
    nvrtc->DestroyProgram(&program);
    return binary;
}
