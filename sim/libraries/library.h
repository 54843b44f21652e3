// What every stand-in for one of NVIDIA's libraries has.
#pragma once

#include "core/calls.h"
#include "core/faults.h"

#ifdef _WIN32
#define SIM_EXPORT __declspec(dllexport)
#else
#define SIM_EXPORT __attribute__((visibility("default")))
#endif

typedef struct {
    int major, minor, patch;
    int cuda; // the CUDA that it was built for, as in 12080
} SimRelease;

// Each library has its own, from identity.c.
extern const SimRelease sim_release;

// The value of an exported function: `error` if it is the call that GPUVET_SIM_FAIL_CALL names, else `work`.
#define SIM_CALL(error, work) (sim_call_fails(__func__) ? (error) : (work))

#define SIM_NAME_CASE(enumerator)                                                                            \
    case enumerator:                                                                                         \
        return #enumerator
