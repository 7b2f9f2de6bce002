#include "kernels/cuda/distance.h"

#include "kernels/cuda/grid.cuh"

namespace {

/* The host joins the blocks' parts in a fixed order, so the same results always get the same verdict. */
constexpr unsigned MAX_PARTS = 512;
__device__ Distance block_parts[MAX_PARTS];

__global__ void measure_distance(const void *actual, const void *expected, Contents contents,
                                 Allowance allowance) {
    __shared__ Distance parts[UNTIMED_BLOCK];
    Distance own = {};
    for (size_t i = thread_in_grid(); i < contents.count; i += threads_in_grid()) {
        distance_add(&own, contents, allowance, actual, expected, i);
    }
    parts[threadIdx.x] = own;
    for (unsigned half = UNTIMED_BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            distance_join(&parts[threadIdx.x], &parts[threadIdx.x + half]);
        }
    }
    if (threadIdx.x == 0) {
        block_parts[blockIdx.x] = parts[0];
    }
}

} // namespace

cudaError_t launch_distance(const void *actual, const void *expected, Contents contents, Allowance allowance,
                            Distance *distance) {
    unsigned count = untimed_grid(contents.count) < MAX_PARTS ? untimed_grid(contents.count) : MAX_PARTS;
    Distance parts[MAX_PARTS];
    measure_distance<<<count, UNTIMED_BLOCK>>>(actual, expected, contents, allowance);
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess) {
        status = cudaMemcpyFromSymbol(parts, block_parts, count * sizeof *parts);
    }
    *distance = Distance{};
    for (unsigned i = 0; status == cudaSuccess && i < count; i++) {
        distance_join(distance, &parts[i]);
    }
    return status;
}
