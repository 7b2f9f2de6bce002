/* Measures on the GPU how far an array lies from the expected one. */
#pragma once

#include "kernels/worker/distance.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Runs on the default stream, and waits for the result, which it writes to the host's `distance`. */
cudaError_t launch_distance(const void *actual, const void *expected, Contents contents, Allowance allowance,
                            Distance *distance);

#ifdef __cplusplus
}
#endif
