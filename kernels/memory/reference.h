/* What `memory` must compute, worked out from the seed alone and never from the arrays. For C and CUDA. */
#pragma once

#include "kernels/memory/operation.h"
#include "kernels/worker/pattern.h"

/* The arrays' numbers, for pattern_of. The output starts with a pattern that no operation gives. */
enum { ARRAY_A, ARRAY_B, ARRAY_OUT, ARRAY_COUNT };

/* The output's word at that position or, for read and dot, the sum's term. */
static inline ON_HOST_AND_DEVICE uint32_t memory_expected(Operation operation, uint32_t seed,
                                                          size_t position) {
    uint32_t a = pattern_word(pattern_of(seed, ARRAY_A), position);
    uint32_t b = pattern_word(pattern_of(seed, ARRAY_B), position);
    switch (operation) {
    case OPERATION_WRITE:
        return (uint32_t)position * MEMORY_WRITE_STEP + seed;
    case OPERATION_SCALE:
        return MEMORY_SCALAR * a;
    case OPERATION_ADD:
        return a + b;
    case OPERATION_TRIAD:
        return a + MEMORY_SCALAR * b;
    case OPERATION_DOT:
        return a * b;
    default:
        return a;
    }
}
