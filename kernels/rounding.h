// Arithmetic whose last bits the compiler decides: CUDA's mathematical functions, which each toolkit brings
// its own code for, and sums of products, which it may fuse in any way.
#pragma once

#include "kernel.h"

typedef enum {
    FUNCTION_EXPONENTIAL,
    FUNCTION_LOGARITHM,
    FUNCTION_SINE,
    FUNCTION_HYPERBOLIC_TANGENT,
    FUNCTION_ERROR,
    FUNCTION_POWER,
    FUNCTION_COUNT,
} MathFunction;

enum {
    PRODUCTS_PER_SUM = 16
};

// Output i is made of a[i] and b[i] by function i % FUNCTION_COUNT, or of the PRODUCTS_PER_SUM pairs from
// i x PRODUCTS_PER_SUM on.
typedef struct {
    DEVICE_POINTER(const float) a;
    DEVICE_POINTER(const float) b;
    DEVICE_POINTER(float) outputs;
    u64 count;
} RoundingArguments;
