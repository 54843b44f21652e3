#include "support/real.h"

#include "os/file.h"
#include "os/path.h"
#include "support/run.h"
#include "support/sandbox.h"

#include <criterion/criterion.h>
#include <stdlib.h>

// `path`, once it or its `part` is seen to exist. `variable` is where CMake was told of it.
static const char *require(const char *path, const char *part, const char *variable) {
    const char *file = part ? path_join(test_arena(), path, part) : path;
    if (*path && os_file_info(file).kind == OS_FILE)
        return path;
    const char *reason = *path ? arena_format(test_arena(), "%s is missing (%s)", file, variable)
                               : arena_format(test_arena(), "%s is not set; scripts/test sets it", variable);
    cr_assert(!text_equal(getenv("CI"), "true"), "%s", reason);
    cr_skip_test("%s", reason);
    return path;
}

const char *real_install(RealInstall install) {
    if (install == REAL_CUDA_11)
        return require(GPUVET_REAL_CUDA_11, "lib/libcudart.so.11.0", "GPUVET_REAL_CUDA_11");
    if (install == REAL_CUDA_12)
        return require(GPUVET_REAL_CUDA_12, "lib/libcudart.so.12", "GPUVET_REAL_CUDA_12");
    return require(GPUVET_REAL_CUDA_13, "lib/libcudart.so.13", "GPUVET_REAL_CUDA_13");
}

void real_need_full_names(void) {
    require(GPUVET_REAL_CUDA_12, "lib/libcudnn.so.9.10.2", "GPUVET_REAL_CUDA_12");
}

const char *real_windows_wheels(void) {
    return require(GPUVET_REAL_WINDOWS, "nvidia/cudnn/bin/cudnn64_9.dll", "GPUVET_REAL_WINDOWS");
}

const char *real_stub_driver(void) {
    const char *stub = "lib/stubs/libcuda.so";
    return path_join(test_arena(), require(GPUVET_REAL_CUDA_12, stub, "GPUVET_REAL_CUDA_12"), stub);
}

const char *real_interface(RealInterface which) {
    static const char *const folders[] = {[REAL_HEADERS_11] = "headers11",
                                          [REAL_STUBS_12] = "stubs12/targets/x86_64-linux",
                                          [REAL_STUBS_13] = "stubs13/targets/x86_64-linux"};
    const char *parent = GPUVET_REAL_INTERFACES;
    return require(*parent ? path_join(test_arena(), parent, folders[which]) : "", "include/nvml.h",
                   "GPUVET_REAL_INTERFACES");
}

const char *real_build_headers(void) {
    return GPUVET_BUILD_HEADERS;
}

const char *real_nvcc(void) {
    return require(GPUVET_NVCC, NULL, "GPUVET_NVCC");
}

const char *real_powershell(void) {
    return require(GPUVET_POWERSHELL, NULL, "GPUVET_POWERSHELL");
}

const char *real_cuobjdump(void) {
    return require(GPUVET_CUOBJDUMP, NULL, "GPUVET_CUOBJDUMP");
}

const char *real_wine(void) {
    return require(GPUVET_WINE, NULL, "GPUVET_WINE");
}

const char *real_windows_program(const char *path) {
    return require(path, NULL, "scripts/build windows makes it");
}

const char *real_chromium(void) {
    const char *fedora = "/usr/bin/chromium-browser";
    return require(os_file_info(fedora).kind == OS_FILE ? fedora : "/usr/bin/chromium", NULL,
                   "the package chromium");
}

const char *real_python_with(const char *module) {
    const char *python = require("/usr/bin/python3", NULL, "the package python3");
    const char *probe =
        arena_format(test_arena(), "import importlib.util as u; exit(not u.find_spec('%s'))", module);
    if (run_program((const char *const[]){python, "-c", probe, NULL}).exit_code != 0)
        require(module, "__init__.py", "a package for python3");
    return python;
}
