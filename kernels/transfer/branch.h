/* Streams on any GPU that leave a stream of the first GPU and return to it. CUDA cannot compare the
 * clocks of two GPUs; this way one timer covers them all, and each GPU's own clock tells its part. */
#pragma once

#include "base/arena.h"
#include "kernels/gpu/check.h"

/* Starts as {0}. */
typedef struct {
    size_t stream_count;
    cudaStream_t *streams;
    cudaEvent_t start;
    cudaEvent_t *ends;
} Branch;

/* These come with the branch's GPU as the current one. Between the beginning, which waits for `fork`,
 * and the end, the caller queues work on the streams. */
bool branch_open(Branch *branch, Arena *arena, size_t stream_count, Error *error);
bool branch_begin(const Branch *branch, cudaEvent_t fork, Error *error);
bool branch_end(const Branch *branch, Error *error);

/* Makes `trunk` wait for the end. */
bool branch_join(const Branch *branch, cudaStream_t trunk, Error *error);

/* From the beginning to the last stream's end, once the trunk has passed the join. */
bool branch_read(const Branch *branch, double *elapsed_s, Error *error);

/* Also for a branch that was never opened, or only in part. */
void branch_close(Branch *branch);
