#include "kernels/transfer/launchers.h"
#include "tests/fake/fake.h"

cudaError_t launch_copy(void *destination, const void *source, size_t bytes, unsigned max_blocks,
                        cudaStream_t stream) {
    FAKE_CALL()
    static bool loaded;
    fake_load_kernel(&loaded);
    fake_require(max_blocks > 0, "a launch has no blocks");
    fake_require_reachable(destination, bytes);
    fake_require_reachable(source, bytes);
    fake_copy(destination, source, bytes, stream);
    return cudaSuccess;
}
