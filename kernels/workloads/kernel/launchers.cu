#include "kernels/workloads/kernel/launchers.h"

#include "kernels/cuda/grid.cuh"

namespace {

__global__ void reset(void *buffer, Contents contents) {
    for (size_t i = thread_in_grid(); i < contents.count; i += threads_in_grid()) {
        number_store(contents.format, buffer, i, contents_initial(contents, i));
    }
}

__global__ void count_unchanged(const void *buffer, Contents contents, Tally *tally) {
    Tally unchanged = 0;
    for (size_t i = thread_in_grid(); i < contents.count; i += threads_in_grid()) {
        unchanged += number_load(contents.format, buffer, i) == contents_initial(contents, i);
    }
    add_to_tally(tally, unchanged);
}

} // namespace

cudaError_t launch_contents_reset(void *buffer, Contents contents) {
    reset<<<untimed_grid(contents.count), UNTIMED_BLOCK>>>(buffer, contents);
    return cudaGetLastError();
}

cudaError_t launch_contents_count_unchanged(const void *buffer, Contents contents, Tally *tally) {
    count_unchanged<<<untimed_grid(contents.count), UNTIMED_BLOCK>>>(buffer, contents, tally);
    return cudaGetLastError();
}
