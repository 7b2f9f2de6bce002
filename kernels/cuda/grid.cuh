/* Small helpers for device code. Blocks are whole warps. */
#pragma once

#include "kernels/worker/tally.h"

#include <cstddef>

constexpr unsigned WARP_THREADS = 32;

/* A shape for untimed kernels that stride over their data: it fills any GPU, and tallies cheaply. */
constexpr unsigned UNTIMED_BLOCK = 256;
inline unsigned untimed_grid(size_t items) {
    constexpr size_t most = 4096;
    size_t blocks = items / UNTIMED_BLOCK + 1;
    return static_cast<unsigned>(blocks < most ? blocks : most);
}

__device__ inline size_t thread_in_grid() {
    return static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline size_t threads_in_grid() {
    return static_cast<size_t>(gridDim.x) * blockDim.x;
}

/* Every thread of the warp calls it, and gets the sum. */
template <typename Number> __device__ Number sum_over_warp(Number value) {
#pragma unroll
    for (int distance = WARP_THREADS / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(~0U, value, distance);
    }
    return value;
}

/* Every thread of the warp calls it. */
__device__ inline void add_to_tally(Tally *tally, Tally value) {
    value = sum_over_warp(value);
    if (threadIdx.x % WARP_THREADS == 0) {
        atomicAdd(tally, value);
    }
}
