#include "kernels/memory/launchers.h"
#include "kernels/memory/reference.h"
#include "tests/fake/fake.h"

static uint32_t compute(const MemoryPass *pass, size_t i) {
    uint32_t a = pass->a ? pass->a[i] : 0;
    uint32_t b = pass->b ? pass->b[i] : 0;
    const uint32_t results[] = {
        [OPERATION_READ] = a,    [OPERATION_WRITE] = (uint32_t)i * MEMORY_WRITE_STEP + pass->seed,
        [OPERATION_COPY] = a,    [OPERATION_SCALE] = MEMORY_SCALAR * a,
        [OPERATION_ADD] = a + b, [OPERATION_TRIAD] = a + MEMORY_SCALAR * b,
        [OPERATION_DOT] = a * b,
    };
    return results[pass->operation];
}

cudaError_t launch_memory_pass(MemoryPass pass, MemoryShape shape, cudaStream_t stream) {
    FAKE_CALL()
    static bool loaded[OPERATION_DOT + 1];
    fake_load_kernel(&loaded[pass.operation]);
    fake_require(shape.grid > 0 && shape.block > 0 && shape.elements > 0 && shape.width_bytes > 0,
                 "a launch has no shape");
    const void *arrays[] = {pass.a, pass.b, pass.out};
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        if (arrays[i]) {
            fake_require_reachable(arrays[i], 4 * pass.words);
            fake_spend(stream, 4 * (double)pass.words / FAKE_MEMORY_RATE);
        }
    }
    uint32_t sum = 0;
    for (size_t i = 0; i < pass.words; i++) {
        if (pass.out) {
            pass.out[i] = compute(&pass, i);
        } else {
            sum += compute(&pass, i);
        }
    }
    if (pass.out) {
        fake_corrupt(pass.out, 4 * pass.words);
    } else {
        fake_corrupt(&sum, sizeof sum);
        pass.sums[MEMORY_SUM_WORDS - 1] += sum;
    }
    return cudaSuccess;
}

cudaError_t launch_memory_reference(MemoryPass pass, Tally *tally) {
    FAKE_CALL()
    for (size_t i = 0; i < pass.words; i++) {
        uint32_t expected = memory_expected(pass.operation, pass.seed, i);
        *tally += pass.out ? pass.out[i] == expected : expected;
    }
    return cudaSuccess;
}
