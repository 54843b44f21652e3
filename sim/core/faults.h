// What GPUVET_SIM_FAULTS asks to go wrong.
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
