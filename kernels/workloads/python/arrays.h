/* What the Python worker asks of the library: work on contiguous arrays, which it has no means for itself.
 * Types are named as in protocol/element.h. */
#pragma once

#include "kernels/worker/match.h"

typedef bool MeasureDistance(const void *actual, const void *expected, Contents contents, Allowance allowance,
                             Distance *distance, Error *error);

/* One result of a level and of its baseline, for at least two sets of inputs. */
typedef struct {
    const char *name;
    const char *type;
    const char *rounds_to; /* a type whose precision counts if it is coarser, "float8", or NULL */
    size_t count;
    double tolerance; /* NAN for the type's own */
    double terms;     /* the most inputs for each element */
    bool inputs_vary; /* between the sets */
    unsigned draws;
    const void *actual[MAX_DRAWS];
    const void *expected[MAX_DRAWS];
    MeasureDistance *measure; /* NULL for arrays on the host */
} ResultPair;

typedef struct {
    bool is_wrong;
    bool is_void; /* the baseline's result has no finite element */
    bool moves;   /* the baseline's result depends on the inputs */
    bool tells;   /* the baseline's result for other inputs would be wrong */
    bool is_dwarfed;
    Error reason; /* why it is wrong or dwarfed, or why the call failed */
} Judgement;

bool gpuexp_python_judge(const ResultPair *pair, Judgement *judgement);

/* How many sets of inputs a result of that many elements wants. */
unsigned gpuexp_python_draws(size_t count, double tolerance);

/* Writes each element as a float64 if `as_float`, and else as an int64. On the host. */
void gpuexp_python_widen(const void *array, const char *type, size_t count, bool as_float, void *wide);

/* The checksum of worker/distance.h, for elements of `word_bytes`. On the host. */
uint64_t gpuexp_python_checksum(const void *array, unsigned word_bytes, size_t count);

/* The rest is for arrays on the GPU, and a build without CUDA lacks it. Each first waits for all streams. */

bool gpuexp_python_gpu_wait(Error *error);
bool gpuexp_python_gpu_checksum(const void *array, unsigned word_bytes, size_t count, uint64_t *checksum,
                                Error *error);
bool gpuexp_python_gpu_copy(void *to, const void *from, size_t bytes, Error *error);
MeasureDistance gpuexp_python_gpu_distance;

/* NULL unless most of the GPU's free memory would be left. */
void *gpuexp_python_gpu_allocate(size_t bytes);
void gpuexp_python_gpu_free(void *array);
