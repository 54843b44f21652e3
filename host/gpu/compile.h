// Compiles one of the embedded kernel families with the machine's NVRTC. Needs no GPU.
#pragma once

#include "gpu/gpu.h"

typedef struct {
    const char *data; // for cuModuleLoadData; owned by the Gpu
    size_t size;
    char target[24];   // "sm_89" for machine code, "compute_86" for PTX
    char compiler[24]; // "NVRTC 12.9"
} KernelImage;

// For `architecture` (89), or for any that this NVRTC knows when it is 0. Gives up if NVRTC knows only newer
// ones.
bool compile_family(Gpu *gpu, const char *family, int architecture, KernelImage *image);

// Of the architectures that a compiler knows, the best for a GPU: the newest that is not newer than it. 0 if
// none.
int best_architecture(const int *known, size_t count, int architecture);
// Whether machine code for that choice runs on the GPU. If not, its PTX must do.
bool runs_natively(int target, int architecture);
