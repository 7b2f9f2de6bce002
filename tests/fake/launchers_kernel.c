#include "kernels/cuda/distance.h"
#include "kernels/workloads/kernel/launchers.h"
#include "tests/fake/fake.h"

cudaError_t launch_contents_reset(void *buffer, Contents contents) {
    FAKE_CALL()
    fake_require_reachable(buffer, contents.count * contents.format.bytes);
    fake_warm_cache();
    for (size_t i = 0; i < contents.count; i++) {
        number_store(contents.format, buffer, i, contents_initial(contents, i));
    }
    return cudaSuccess;
}

cudaError_t launch_contents_count_unchanged(const void *buffer, Contents contents, Tally *tally) {
    FAKE_CALL()
    for (size_t i = 0; i < contents.count; i++) {
        *tally += number_load(contents.format, buffer, i) == contents_initial(contents, i);
    }
    return cudaSuccess;
}

cudaError_t launch_distance(const void *actual, const void *expected, Contents contents, Allowance allowance,
                            Distance *distance) {
    FAKE_CALL()
    fake_require_reachable(actual, contents.count * contents.format.bytes);
    fake_require_reachable(expected, contents.count * contents.format.bytes);
    *distance = (Distance){0};
    for (size_t i = 0; i < contents.count; i++) {
        distance_add(distance, contents, allowance, actual, expected, i);
    }
    return cudaSuccess;
}
