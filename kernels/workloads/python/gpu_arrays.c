#include "kernels/cuda/check.h"
#include "kernels/cuda/distance.h"
#include "kernels/workloads/python/arrays.h"

/* The function still has to run beside the copies. */
enum { FREE_BYTES_PER_COPIED = 4 };

bool gpuexp_python_gpu_wait(Error *error) {
    return CUDA(cudaDeviceSynchronize(), error);
}

bool gpuexp_python_gpu_distance(const void *actual, const void *expected, Contents contents,
                                Allowance allowance, Distance *distance, Error *error) {
    return gpuexp_python_gpu_wait(error) &&
           CUDA(launch_distance(actual, expected, contents, allowance, distance), error);
}

bool gpuexp_python_gpu_checksum(const void *array, unsigned word_bytes, size_t count, uint64_t *checksum,
                                Error *error) {
    Distance distance = {0};
    Contents contents = {START_COPIED, count, .format.bytes = word_bytes};
    bool ok = gpuexp_python_gpu_distance(array, array, contents, (Allowance){0}, &distance, error);
    *checksum = distance.checksum;
    return ok;
}

/* A copy within the GPU does not wait by itself, and the framework may reuse the source at once. */
bool gpuexp_python_gpu_copy(void *to, const void *from, size_t bytes, Error *error) {
    return gpuexp_python_gpu_wait(error) && CUDA(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), error) &&
           gpuexp_python_gpu_wait(error);
}

void *gpuexp_python_gpu_allocate(size_t bytes) {
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    void *array = NULL;
    if (cudaMemGetInfo(&free_bytes, &total_bytes) != cudaSuccess ||
        bytes > free_bytes / FREE_BYTES_PER_COPIED || cudaMalloc(&array, bytes) != cudaSuccess) {
        cudaGetLastError();
        return NULL;
    }
    return array;
}

void gpuexp_python_gpu_free(void *array) {
    cudaFree(array);
}
