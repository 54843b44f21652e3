// What one SM can compute in one clock, and what the memory can move.
#pragma once

#include "base/version.h"

typedef enum {
    UNIT_FP32,
    UNIT_FP64,
    UNIT_MMA, // tensor cores: dense FP16 with FP32 accumulation
} Unit;

typedef struct {
    int flop;      // a multiply-add counts as two; 0 when unknown
    int full_flop; // what some cards of this capability have instead, with no way to tell which; else 0
    bool is_due;   // every healthy card of this name gets near `flop` with our kernel
} SmRate;

// `name` is the driver's: "NVIDIA GeForce RTX 4090".
SmRate facts_sm_rate(Unit unit, Version capability, const char *name);
// Whether it has tensor cores that take mma's m16n8 shapes.
bool facts_has_mma(Version capability, const char *name);
// In GB/s. The clock is the one that CUDA and NVML report, with two transfers to each.
double facts_memory_peak(double mhz, int bus_bits);
