// The driver's state: which GPUs it shows, and each one's primary context. The runtime's error numbers are
// the driver's, so the core speaks CUresult to both.
#pragma once

#include <cuda.h>
#include <stdbool.h>

CUresult sim_driver_start(void);
CUresult sim_device_count(int *count);
// The GPU behind a CUDA ordinal.
CUresult sim_device_gpu(int ordinal, int *gpu);
CUresult sim_device_bus_id(char *text, int size, int ordinal);

CUresult sim_context_retain(CUcontext *context, int ordinal);
// After the last release, whatever is left is a leak and a violation.
CUresult sim_context_release(int ordinal);
CUresult sim_context_set_current(CUcontext context);

// -1 unless it is a retained context.
int sim_context_gpu(CUcontext context);
// Lets the current context reach the peer's memory.
CUresult sim_context_enable_peer(CUcontext peer);
bool sim_context_has_peer(int gpu, int peer);

// What every call that works on a GPU starts with: a current context, with no sticky error.
CUresult sim_context_check(void);
// The current context's GPU, once sim_context_check has passed.
int sim_current_gpu(void);
// Makes every later call in the GPU's context fail with `error`.
void sim_context_spoil(int gpu, CUresult error);
bool sim_context_is_spoilt(int gpu);
// Whether this process has a context on the GPU.
bool sim_context_is_held(int gpu);

// The start of a call into the runtime or a library built on it, for CUDA `version` (12080).
CUresult sim_runtime_start(int version);
// The same, and then sim_context_check, after choosing device 0 if no context is current.
CUresult sim_runtime_enter(int version);
CUresult sim_runtime_set_device(int ordinal);

// Returns from the caller unless the call gives 0, which is success to every library.
#define SIM_TRY_AS(Status, call)                                                                             \
    do {                                                                                                     \
        Status sim_status = (call);                                                                          \
        if (sim_status)                                                                                      \
            return sim_status;                                                                               \
    } while (0)
#define SIM_TRY(call) SIM_TRY_AS(CUresult, call)
