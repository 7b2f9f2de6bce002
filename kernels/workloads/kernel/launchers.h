/* All run on the default stream. */
#pragma once

#include "kernels/cuda/launchers.h"
#include "kernels/protocol/contents.h"

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t launch_contents_reset(void *buffer, Contents contents);

/* Adds the number of elements that are as they started to the tally. */
cudaError_t launch_contents_count_unchanged(const void *buffer, Contents contents, Tally *tally);

#ifdef __cplusplus
}
#endif
