/* The kernels that all GPU workloads share. A launcher returns the status of its launch. */
#pragma once

#include "kernels/protocol/pattern.h"
#include "kernels/worker/tally.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In mapped host memory. */
typedef struct {
    volatile uint32_t open;      /* set by the host */
    volatile uint32_t timed_out; /* set by the kernel */
} Gate;

/* A part of its name in CUPTI's records. */
#define GATE_KERNEL_NAME "gpuexp_wait_at_gate"

/* Holds the stream until the gate opens, or for `limit_ns` at most. */
cudaError_t launch_gate(Gate *gate, uint64_t limit_ns, cudaStream_t stream);

/* One thread that does nothing. */
cudaError_t launch_empty(cudaStream_t stream);

/* The device's versions of worker/fill.h, on the default stream. */
cudaError_t launch_pattern_fill(void *buffer, size_t bytes, Pattern pattern);
cudaError_t launch_pattern_count_right_bytes(const void *buffer, size_t bytes, Pattern pattern, Tally *right);

/* On the default stream, reads the buffer and writes nothing. */
cudaError_t launch_cache_eviction(const void *ballast, size_t bytes);

#ifdef __cplusplus
}
#endif
