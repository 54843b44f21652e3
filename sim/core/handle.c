#include "core/handle.h"

#include "core/context.h"
#include "core/faults.h"
#include "core/memory.h"
#include "core/objects.h"
#include "core/violation.h"

void *sim_handle_create(const char *kind, size_t size, int version, CUresult *error) {
    *error = sim_runtime_enter(version);
    if (!*error && sim_memory_is_exhausted())
        *error = CUDA_ERROR_OUT_OF_MEMORY;
    if (!*error && version >= SIM_CUDA_13 && sim_fault(SIM_FAULT_CUDA13_BROKEN, sim_current_gpu()))
        *error = CUDA_ERROR_NOT_INITIALIZED;
    if (*error)
        return NULL;
    SimHandle *handle = sim_object_create(kind, size, sim_current_gpu());
    handle->gpu = sim_current_gpu();
    return handle;
}

CUresult sim_handle_enter(const SimHandle *handle) {
    SIM_TRY(sim_context_check());
    if (handle->gpu != sim_current_gpu())
        sim_violation("a library's handle was used while another GPU was current");
    return CUDA_SUCCESS;
}
