// The CPU's answer for one element of an output that rounds.
#pragma once

#include <math.h>
#include <stddef.h>

typedef struct {
    double value;
    double size; // the sum of its terms' sizes, which bounds what rounding can do when they cancel
} Reference;

static inline void reference_add(Reference *reference, double term) {
    reference->value += term;
    reference->size += fabs(term);
}

static inline void reference_add_products(Reference *reference, const double *a, const double *b,
                                          size_t terms) {
    for (size_t i = 0; i < terms; i++)
        reference_add(reference, a[i] * b[i]);
}
