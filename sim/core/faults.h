// What GPUVET_SIM_FAULTS and GPUVET_SIM_FAIL_CALL ask to go wrong.
#pragma once

#include <stdbool.h>

typedef enum {
#define FAULT(enumerator, name, description) SIM_FAULT_##enumerator,
#include "faults.def"
#undef FAULT
} SimFault;

// From this CUDA on, libraries have the faults that are named after it.
enum {
    SIM_CUDA_13 = 13000
};

bool sim_fault(SimFault fault, int gpu);
// For the faults of software, which no single GPU has.
bool sim_fault_anywhere(SimFault fault);

// Counts a library call, and says whether it is the one that must fail.
bool sim_call_fails(const char *function);
// Whether that call would have released something, in which case a leak is not the caller's doing.
bool sim_release_was_failed(void);
