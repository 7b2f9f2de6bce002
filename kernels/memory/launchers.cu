#include "kernels/memory/launchers.h"

#include "kernels/gpu/grid.cuh"
#include "kernels/memory/reference.h"

namespace {

constexpr unsigned MAX_BLOCK = 1024;
constexpr unsigned CACHE_LINE_WORDS = 32;

/* The alignment makes loading or storing one a single instruction. */
template <unsigned WORDS> struct alignas(WORDS * sizeof(uint32_t)) Vector { uint32_t words[WORDS]; };

template <Operation OPERATION>
constexpr bool SUMS = OPERATION == OPERATION_READ || OPERATION == OPERATION_DOT;

/* The results for the vector with that index. What the operation does not use is never loaded. */
template <Operation OPERATION, unsigned WORDS>
__device__ Vector<WORDS> compute(const MemoryPass &pass, size_t index) {
    Vector<WORDS> a = {};
    Vector<WORDS> b = {};
    if constexpr (OPERATION != OPERATION_WRITE) {
        a = reinterpret_cast<const Vector<WORDS> *>(pass.a)[index];
    }
    if constexpr (OPERATION == OPERATION_ADD || OPERATION == OPERATION_TRIAD || OPERATION == OPERATION_DOT) {
        b = reinterpret_cast<const Vector<WORDS> *>(pass.b)[index];
    }
#pragma unroll
    for (unsigned i = 0; i < WORDS; i++) {
        if constexpr (OPERATION == OPERATION_WRITE) {
            a.words[i] = (static_cast<uint32_t>(index) * WORDS + i) * MEMORY_WRITE_STEP + pass.seed;
        } else if constexpr (OPERATION == OPERATION_SCALE) {
            a.words[i] *= MEMORY_SCALAR;
        } else if constexpr (OPERATION == OPERATION_ADD) {
            a.words[i] += b.words[i];
        } else if constexpr (OPERATION == OPERATION_TRIAD) {
            a.words[i] += MEMORY_SCALAR * b.words[i];
        } else if constexpr (OPERATION == OPERATION_DOT) {
            a.words[i] *= b.words[i];
        }
    }
    return a;
}

/* A thread's share of a tile. All loads come before the first store, so they are in flight together. */
template <Operation OPERATION, unsigned WORDS, unsigned ELEMENTS>
__device__ void process(const MemoryPass &pass, size_t first, uint32_t &sum) {
    Vector<WORDS> results[ELEMENTS];
#pragma unroll
    for (unsigned element = 0; element < ELEMENTS; element++) {
        results[element] = compute<OPERATION, WORDS>(pass, first + element * blockDim.x);
    }
#pragma unroll
    for (unsigned element = 0; element < ELEMENTS; element++) {
        if constexpr (SUMS<OPERATION>) {
#pragma unroll
            for (unsigned i = 0; i < WORDS; i++) {
                sum += results[element].words[i];
            }
        } else {
            reinterpret_cast<Vector<WORDS> *>(pass.out)[first + element * blockDim.x] = results[element];
        }
    }
}

__device__ void add_block_sum(uint32_t *sums, uint32_t sum) {
    __shared__ uint32_t warp_sums[MAX_BLOCK / WARP_THREADS];
    sum = sum_over_warp(sum);
    if (threadIdx.x % WARP_THREADS == 0) {
        warp_sums[threadIdx.x / WARP_THREADS] = sum;
    }
    __syncthreads();
    if (threadIdx.x < WARP_THREADS) {
        sum = sum_over_warp(threadIdx.x < blockDim.x / WARP_THREADS ? warp_sums[threadIdx.x] : 0U);
        if (threadIdx.x == 0) {
            atomicAdd(&sums[blockIdx.x * CACHE_LINE_WORDS % MEMORY_SUM_WORDS], sum);
        }
    }
}

template <Operation OPERATION, unsigned WORDS, unsigned ELEMENTS>
__global__ __launch_bounds__(MAX_BLOCK) void stream_through(MemoryPass pass, size_t whole_tiles) {
    unsigned tile_vectors = blockDim.x * ELEMENTS;
    uint32_t sum = 0;
#pragma unroll 1
    for (size_t tile = blockIdx.x; tile < whole_tiles; tile += gridDim.x) {
        process<OPERATION, WORDS, ELEMENTS>(pass, tile * tile_vectors + threadIdx.x, sum);
    }
#pragma unroll 1
    for (size_t word = whole_tiles * tile_vectors * WORDS + thread_in_grid(); word < pass.words;
         word += threads_in_grid()) {
        process<OPERATION, 1, 1>(pass, word, sum);
    }
    if constexpr (SUMS<OPERATION>) {
        add_block_sum(pass.sums, sum);
    }
}

__global__ void check_against_reference(MemoryPass pass, Tally *tally) {
    Tally total = 0;
    for (size_t i = thread_in_grid(); i < pass.words; i += threads_in_grid()) {
        uint32_t expected = memory_expected(pass.operation, pass.seed, i);
        total += pass.out ? pass.out[i] == expected : expected;
    }
    add_to_tally(tally, total);
}

using Kernel = void (*)(MemoryPass, size_t);

template <Operation OPERATION, unsigned WORDS> Kernel kernel_of_width(MemoryShape shape) {
    const Kernel by_elements[] = {stream_through<OPERATION, WORDS, 1>, stream_through<OPERATION, WORDS, 2>,
                                  stream_through<OPERATION, WORDS, 4>, stream_through<OPERATION, WORDS, 8>};
    return by_elements[__builtin_ctz(shape.elements)];
}

template <Operation OPERATION> Kernel kernel_of_operation(MemoryShape shape) {
    const Kernel by_width[] = {kernel_of_width<OPERATION, 1>(shape), kernel_of_width<OPERATION, 2>(shape),
                               kernel_of_width<OPERATION, 4>(shape)};
    return by_width[__builtin_ctz(shape.width_bytes / sizeof(uint32_t))];
}

/* In the order of Operation. */
constexpr Kernel (*by_operation[])(MemoryShape) = {
    kernel_of_operation<OPERATION_READ>, kernel_of_operation<OPERATION_WRITE>,
    kernel_of_operation<OPERATION_COPY>, kernel_of_operation<OPERATION_SCALE>,
    kernel_of_operation<OPERATION_ADD>,  kernel_of_operation<OPERATION_TRIAD>,
    kernel_of_operation<OPERATION_DOT>,
};

} // namespace

cudaError_t launch_memory_pass(MemoryPass pass, MemoryShape shape, cudaStream_t stream) {
    size_t whole_tiles = pass.words * sizeof(uint32_t) / (shape.block * shape.elements * shape.width_bytes);
    Kernel kernel = by_operation[pass.operation](shape);
    kernel<<<shape.grid, shape.block, 0, stream>>>(pass, whole_tiles);
    return cudaGetLastError();
}

cudaError_t launch_memory_reference(MemoryPass pass, Tally *tally) {
    check_against_reference<<<untimed_grid(pass.words), UNTIMED_BLOCK>>>(pass, tally);
    return cudaGetLastError();
}
