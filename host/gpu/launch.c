#include "gpu/launch.h"

#include "base/embedded.h"

enum {
    THREADS_PER_BLOCK = 256,
    BLOCKS_PER_SM = 8
};

struct GpuModule {
    const char *family, *compiler;
    CUmodule module;
};

// The image is sound, but holds nothing that this driver can use on this GPU.
static bool is_unsuitable_image(CUresult status) {
    return status == CUDA_ERROR_NO_BINARY_FOR_GPU || status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION ||
           status == CUDA_ERROR_INVALID_PTX || status == CUDA_ERROR_INVALID_IMAGE ||
           status == CUDA_ERROR_JIT_COMPILER_NOT_FOUND || status == CUDA_ERROR_JIT_COMPILATION_DISABLED;
}

static bool try_to_load(Gpu *gpu, bool from_source, struct GpuModule *loaded, CUresult *status) {
    KernelImage image = {
        .data = embedded_find(arena_format(&gpu->arena, "kernels/%s.fatbin", loaded->family))->data,
        .compiler = KERNELS_BUILT_IN};
    if (from_source && !compile_family(gpu, loaded->family, gpu->architecture, &image))
        return false;
    loaded->compiler = arena_copy(&gpu->arena, image.compiler);
    *status = gpu->nv->driver.cuModuleLoadData(&loaded->module, image.data);
    return true;
}

static bool load_family(Gpu *gpu, struct GpuModule *loaded) {
    bool has_nvrtc = gpu->nv->paths[COMPONENT_NVRTC], source_first = has_nvrtc && gpu->prefers_nvrtc;
    CUresult status = CUDA_SUCCESS;
    if (!try_to_load(gpu, source_first, loaded, &status) ||
        (is_unsuitable_image(status) && has_nvrtc && !try_to_load(gpu, !source_first, loaded, &status)))
        return false;
    if (is_unsuitable_image(status))
        return gpu_give_up(gpu, message_with("launch.no_image", "error=%s", driver_error_name((int)status)));
    return gpu_called(gpu, COMPONENT_DRIVER, "cuModuleLoadData", (int)status);
}

static struct GpuModule module_of(const Gpu *gpu, const char *family) {
    LIST_EACH (const struct GpuModule, loaded, &gpu->modules)
        if (text_equal(loaded->family, family))
            return *loaded;
    return (struct GpuModule){.family = family};
}

bool launch_find(Gpu *gpu, const char *family, const char *name, CUfunction *kernel) {
    struct GpuModule loaded = module_of(gpu, family);
    if (!loaded.module) {
        if (!load_family(gpu, &loaded))
            return false;
        *LIST_ADD(&gpu->arena, &gpu->modules) = loaded;
    }
    return DRIVER_CALL(gpu, cuModuleGetFunction, kernel, loaded.module, name);
}

const char *launch_compiler(const Gpu *gpu, const char *family) {
    return module_of(gpu, family).compiler;
}

Strings launch_compilers(Arena *arena, const Gpu *gpu) {
    Strings compilers = {0};
    LIST_EACH (const struct GpuModule, loaded, &gpu->modules)
        strings_add_once(arena, &compilers, loaded->compiler);
    return compilers;
}

static bool unload(Gpu *gpu, void *module) {
    return DRIVER_CALL(gpu, cuModuleUnload, module);
}

bool launch_find_in(Gpu *gpu, const KernelImage *image, const char *name, CUfunction *kernel) {
    CUmodule module = NULL;
    return DRIVER_CALL(gpu, cuModuleLoadData, &module, image->data) && gpu_own(gpu, module, unload) &&
           DRIVER_CALL(gpu, cuModuleGetFunction, kernel, module, name);
}

bool launch_unload_all(Gpu *gpu) {
    bool clean = true;
    LIST_EACH (struct GpuModule, loaded, &gpu->modules)
        clean &= unload(gpu, loaded->module);
    gpu->modules.count = 0;
    return clean;
}

Grid grid_for(const Gpu *gpu, uint64_t count) {
    uint64_t needed = (count + THREADS_PER_BLOCK - 1) / THREADS_PER_BLOCK;
    return (Grid){(unsigned)MIN_OF(needed, (uint64_t)gpu->sm_count * BLOCKS_PER_SM), THREADS_PER_BLOCK};
}

bool launch(Gpu *gpu, CUfunction kernel, Grid grid, void *arguments, CUstream stream) {
    return DRIVER_CALL(gpu, cuLaunchKernel, kernel, grid.blocks, 1, 1, grid.threads, 1, 1, 0, stream,
                       &arguments, NULL);
}
