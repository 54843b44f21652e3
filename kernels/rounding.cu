#include "rounding.h"

#include "unroll.h"

SHARED_FUNCTION float apply(u32 function, float a, float b) {
    const float size = a < 0 ? -a : a;
    switch (function) {
    case FUNCTION_EXPONENTIAL:
        return expf(a);
    case FUNCTION_LOGARITHM:
        return logf(size);
    case FUNCTION_SINE:
        return sinf(a);
    case FUNCTION_HYPERBOLIC_TANGENT:
        return tanhf(a);
    case FUNCTION_ERROR:
        return erff(a);
    default:
        return powf(size, b);
    }
}

KERNEL(rounding_functions, RoundingArguments) {
    for (u64 i = grid_thread(); i < args.count; i += grid_threads())
        args.outputs[i] = apply((u32)(i % FUNCTION_COUNT), args.a[i], args.b[i]);
}

// Unlike our other kernels this one pins no rounding: either product of a pair may be the one that is fused.
KERNEL(rounding_sums, RoundingArguments) {
    for (u64 i = grid_thread(); i < args.count; i += grid_threads()) {
        const float *a = args.a + i * PRODUCTS_PER_SUM, *b = args.b + i * PRODUCTS_PER_SUM;
        float sum = 0;
        UNROLL
        for (u32 term = 0; term < PRODUCTS_PER_SUM; term += 2)
            sum += a[term] * b[term] + a[term + 1] * b[term + 1];
        args.outputs[i] = sum;
    }
}
