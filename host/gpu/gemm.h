// Verified, timed matrix products through cuBLAS and cuBLASLt.
#pragma once

#include "gpu/contest.h"
#include "gpu/gemm_problem.h"

// Owned by the Gpu until gpu_release.
typedef struct {
    cublasHandle_t classic;
    cublasLtHandle_t lt;
} GemmHandles;

typedef struct {
    Rates rates; // TFLOP/s, or TOP/s for integers
    GemmProblem problem;
    Outcome search;
    const char *algorithm; // lives as long as the Gpu
    bool tensor_cores;     // it is known to use them
} GemmSpeed;

bool gemm_open(Gpu *gpu, GemmHandles *handles);
// An older cuBLAS does not know FP8's number, and would call it an invalid value.
bool gemm_knows(const Gpu *gpu, ElementType type);
// Says that the library has no product of the type. Returns false.
bool gemm_give_up(Gpu *gpu, ElementType type);
// Small and awkward shapes through both interfaces, every element compared. For FP32 and FP16.
bool gemm_verify_small(Gpu *gpu, const GemmHandles *handles, ElementType type, uint64_t seed);

// These give up when the library has no algorithm for the type on this GPU.
// Queues one product of the caller's matrices by the library's first choice, and names that.
bool gemm_run_once(Gpu *gpu, const GemmHandles *handles, const GemmProblem *problem,
                   const CUdeviceptr matrices[MATRIX_COUNT], const char **algorithm);
// A square product by the library's first choice.
bool gemm_measure(Gpu *gpu, const GemmHandles *handles, ElementType type, uint64_t seed, GemmSpeed *speed);
// As large a product as is safe, by the fastest algorithm that a search of `search_seconds` finds.
bool gemm_measure_best(Gpu *gpu, const GemmHandles *handles, ElementType type, uint64_t seed,
                       double search_seconds, GemmSpeed *speed);
