#pragma once

#include "kernels/gpu/launchers.h"
#include "kernels/memory/operation.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Blocks add their sums to words that are spread over this many, so that they seldom wait for each other. */
enum { MEMORY_SUM_WORDS = 1024 };

/* One pass over the arrays. Those that the operation does not use are NULL. */
typedef struct {
    Operation operation;
    const uint32_t *a;
    const uint32_t *b;
    uint32_t *out;
    uint32_t *sums; /* read and dot add to these */
    size_t words;
    uint32_t seed;
} MemoryPass;

/* A tile is what a block takes at a time: block * elements * width_bytes of each array. */
typedef struct {
    unsigned elements;    /* 1, 2, 4 or 8 */
    unsigned width_bytes; /* 4, 8 or 16 */
    unsigned block;
    unsigned grid;
} MemoryShape;

cudaError_t launch_memory_pass(MemoryPass pass, MemoryShape shape, cudaStream_t stream);

/* On the default stream, adds the number of right words in `out` to the tally or, without `out`, the
 * terms of the expected sum. */
cudaError_t launch_memory_reference(MemoryPass pass, Tally *tally);

#ifdef __cplusplus
}
#endif
