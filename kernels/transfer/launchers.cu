#include "kernels/transfer/launchers.h"

#include "kernels/gpu/grid.cuh"

namespace {

constexpr unsigned BLOCK = 512;
constexpr unsigned LOADS_IN_FLIGHT = 4;
constexpr size_t TILE_VECTORS = BLOCK * LOADS_IN_FLIGHT;

__global__ __launch_bounds__(BLOCK) void copy(uint4 *__restrict__ destination,
                                              const uint4 *__restrict__ source, size_t bytes) {
    size_t vectors = bytes / sizeof(uint4);
    for (size_t first = blockIdx.x * TILE_VECTORS + threadIdx.x; first < vectors;
         first += gridDim.x * TILE_VECTORS) {
        uint4 loaded[LOADS_IN_FLIGHT] = {};
#pragma unroll
        for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++) {
            if (first + i * BLOCK < vectors) {
                loaded[i] = source[first + i * BLOCK];
            }
        }
#pragma unroll
        for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++) {
            if (first + i * BLOCK < vectors) {
                destination[first + i * BLOCK] = loaded[i];
            }
        }
    }
    size_t byte = vectors * sizeof(uint4) + thread_in_grid();
    if (byte < bytes) {
        reinterpret_cast<uint8_t *>(destination)[byte] = reinterpret_cast<const uint8_t *>(source)[byte];
    }
}

} // namespace

cudaError_t launch_copy(void *destination, const void *source, size_t bytes, unsigned max_blocks,
                        cudaStream_t stream) {
    constexpr size_t tile_bytes = TILE_VECTORS * sizeof(uint4);
    size_t tiles = (bytes + tile_bytes - 1) / tile_bytes;
    unsigned blocks = tiles < max_blocks ? static_cast<unsigned>(tiles) : max_blocks;
    copy<<<blocks, BLOCK, 0, stream>>>(static_cast<uint4 *>(destination), static_cast<const uint4 *>(source),
                                       bytes);
    return cudaGetLastError();
}
