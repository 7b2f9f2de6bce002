/* `engine: threads`: each thread loads and stores its share of a tile. */
#pragma once

#include "kernels/memory/tile.cuh"

/* All loads come before the first store, so they are in flight together. DETOURS compiles in the modulo
 * and shared memory, which the shape turns on. */
template <Operation OPERATION, unsigned WORDS, unsigned ELEMENTS, MemoryHint HINT, bool DETOURS = false>
__device__ void process(const Walk &walk, size_t first, uint32_t &sum) {
    size_t indices[ELEMENTS];
    Vector<WORDS> results[ELEMENTS];
#pragma unroll
    for (unsigned element = 0; element < ELEMENTS; element++) {
        indices[element] = first + element * walk.element_step;
        if (DETOURS && walk.shape.modulo) {
            indices[element] %= walk.layout.allocated_words;
        }
    }
#pragma unroll
    for (unsigned element = 0; element < ELEMENTS; element++) {
        results[element] = compute<OPERATION, WORDS, HINT>(walk, indices[element]);
    }
#pragma unroll
    for (unsigned element = 0; element < ELEMENTS; element++) {
        if (DETOURS && walk.shape.through_shared) {
            extern __shared__ volatile uint32_t slots[];
            slots[threadIdx.x] = results[element].words[0];
            results[element].words[0] = slots[threadIdx.x];
        }
        deliver<OPERATION, HINT>(walk.out, indices[element], results[element], sum);
    }
}

template <Operation OPERATION, unsigned ELEMENTS>
__device__ void process_with_hint(const Walk &walk, size_t first, uint32_t &sum) {
    if (walk.shape.hint == HINT_EVICT_STORES) {
        process<OPERATION, 4, ELEMENTS, HINT_EVICT_STORES>(walk, first, sum);
    } else if (walk.shape.hint == HINT_NO_ALLOCATE) {
        process<OPERATION, 4, ELEMENTS, HINT_NO_ALLOCATE>(walk, first, sum);
    } else if (walk.shape.hint == HINT_EVICT_FIRST) {
        process<OPERATION, 4, ELEMENTS, HINT_EVICT_FIRST>(walk, first, sum);
    } else if (walk.shape.hint == HINT_STREAMING) {
        process<OPERATION, 4, ELEMENTS, HINT_STREAMING>(walk, first, sum);
    } else {
        process<OPERATION, 4, ELEMENTS, HINT_PREFETCH>(walk, first, sum);
    }
}

/* The variants share one kernel for a width, so that the plain kernel pays for none of them. */
enum class Variant { PLAIN, DETOURS, HINTED };

template <Operation OPERATION, unsigned WORDS, unsigned ELEMENTS, Variant VARIANT>
__global__ __launch_bounds__(MAX_BLOCK) void stream_through(Walk walk) {
    uint32_t sum = 0;
#pragma unroll 1
    for (size_t tile = blockIdx.x; tile < walk.whole_tiles; tile += gridDim.x) {
        size_t first = tile * (walk.element_step * ELEMENTS) + threadIdx.x * walk.layout.stride;
        if constexpr (VARIANT == Variant::HINTED) {
            process_with_hint<OPERATION, ELEMENTS>(walk, first, sum);
        } else {
            process<OPERATION, WORDS, ELEMENTS, HINT_NONE, VARIANT == Variant::DETOURS>(walk, first, sum);
        }
    }
    finish<OPERATION, WORDS>(walk, sum);
}
