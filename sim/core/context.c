#include "core/context.h"

#include "core/calls.h"
#include "core/faults.h"
#include "core/machine.h"
#include "core/memory.h"
#include "core/objects.h"

#include <driver_types.h>
#include <stdio.h>

struct CUctx_st {
    int references; // the runtime's is not counted, so that it hides no leak
    bool is_held_by_runtime;
    CUresult sticky_error;
    bool peers[SIM_MAX_GPUS];
};

static struct CUctx_st contexts[SIM_MAX_GPUS];
static _Thread_local CUcontext current;
static int visible[SIM_MAX_GPUS], visible_count;

CUresult sim_driver_start(void) {
    if (!visible_count)
        visible_count = sim_visible_gpus(visible);
    return visible_count ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

static CUresult check_started(void) {
    return visible_count ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

CUresult sim_device_count(int *count) {
    SIM_TRY(check_started());
    if (!count)
        return CUDA_ERROR_INVALID_VALUE;
    *count = visible_count;
    return CUDA_SUCCESS;
}

CUresult sim_device_gpu(int ordinal, int *gpu) {
    SIM_TRY(check_started());
    if (ordinal < 0 || ordinal >= visible_count)
        return CUDA_ERROR_INVALID_DEVICE;
    *gpu = visible[ordinal];
    return CUDA_SUCCESS;
}

CUresult sim_device_bus_id(char *text, int size, int ordinal) {
    int gpu = 0;
    SIM_TRY(sim_device_gpu(ordinal, &gpu));
    if (!text || size <= 0)
        return CUDA_ERROR_INVALID_VALUE;
    int length = snprintf(text, (size_t)size, "0000:%02X:00.0", (unsigned)sim_gpu(gpu)->bus);
    return length < size ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult sim_context_retain(CUcontext *context, int ordinal) {
    int gpu = 0;
    SIM_TRY(sim_device_gpu(ordinal, &gpu));
    if (!context)
        return CUDA_ERROR_INVALID_VALUE;
    if (sim_fault(SIM_FAULT_PROHIBITED, gpu))
        return CUDA_ERROR_UNKNOWN;
    contexts[gpu].references++;
    *context = &contexts[gpu];
    return CUDA_SUCCESS;
}

static void forbid_leaks(int gpu) {
    sim_memory_forbid_leaks(gpu);
    sim_objects_forbid_leaks(gpu);
    for (int other = 0; other < SIM_MAX_GPUS; other++)
        if (contexts[other].references)
            return;
    sim_objects_forbid_leaks(SIM_NO_GPU);
}

CUresult sim_context_release(int ordinal) {
    int gpu = 0;
    SIM_TRY(sim_device_gpu(ordinal, &gpu));
    if (!contexts[gpu].references)
        return CUDA_ERROR_INVALID_CONTEXT;
    // A spoilt context refuses to free anything.
    if (--contexts[gpu].references == 0 && !sim_context_is_spoilt(gpu) && !sim_release_was_failed())
        forbid_leaks(gpu);
    return CUDA_SUCCESS;
}

CUresult sim_context_set_current(CUcontext context) {
    SIM_TRY(check_started());
    bool is_known = !context;
    for (int gpu = 0; gpu < SIM_MAX_GPUS; gpu++)
        is_known |= context == &contexts[gpu];
    if (!is_known)
        return CUDA_ERROR_INVALID_CONTEXT;
    current = context;
    return CUDA_SUCCESS;
}

CUresult sim_context_check(void) {
    SIM_TRY(check_started());
    if (!current)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (!current->references && !current->is_held_by_runtime)
        return CUDA_ERROR_CONTEXT_IS_DESTROYED;
    return current->sticky_error;
}

int sim_current_gpu(void) {
    return (int)(current - contexts);
}

void sim_context_spoil(int gpu, CUresult error) {
    contexts[gpu].sticky_error = error;
}

bool sim_context_is_held(int gpu) {
    return contexts[gpu].references > 0 || contexts[gpu].is_held_by_runtime;
}

bool sim_context_is_spoilt(int gpu) {
    return contexts[gpu].sticky_error != CUDA_SUCCESS;
}

CUresult sim_runtime_start(int version) {
    // Within one major version, a newer runtime runs on an older driver.
    if (version / 1000 > sim_driver_cuda() / 1000)
        return (CUresult)cudaErrorInsufficientDriver;
    return sim_driver_start();
}

CUresult sim_runtime_set_device(int ordinal) {
    int gpu = 0;
    SIM_TRY(sim_device_gpu(ordinal, &gpu));
    current = &contexts[gpu];
    current->is_held_by_runtime = true;
    return CUDA_SUCCESS;
}

CUresult sim_runtime_enter(int version) {
    SIM_TRY(sim_runtime_start(version));
    if (!current)
        SIM_TRY(sim_runtime_set_device(0));
    current->is_held_by_runtime = true;
    return sim_context_check();
}

int sim_context_gpu(CUcontext context) {
    for (int gpu = 0; gpu < SIM_MAX_GPUS; gpu++)
        if (context == &contexts[gpu] && context->references)
            return gpu;
    return -1;
}

CUresult sim_context_enable_peer(CUcontext peer) {
    int gpu = sim_context_gpu(peer);
    if (gpu < 0 || peer == current)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (sim_fault_anywhere(SIM_FAULT_NO_P2P))
        return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
    if (current->peers[gpu])
        return CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
    current->peers[gpu] = true;
    return CUDA_SUCCESS;
}

bool sim_context_has_peer(int gpu, int peer) {
    return contexts[gpu].peers[peer];
}
