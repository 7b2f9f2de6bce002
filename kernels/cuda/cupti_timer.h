/* The GPU's own start and end of some work, from CUPTI's records of kernels, copies and memsets.
 *
 * It sees every stream, thread and graph of the process, whichever runtime or framework issued the work.
 * CUPTI has one set of buffers for a process, so there is one such timer, which one thread at a time may use.
 *
 * Recording is not free. It adds microseconds to each CUDA call, and code to each block of a kernel: see
 * kernel_time.h. Between a stop and the next start the GPU runs as without CUPTI, but calls stay slower. */
#pragma once

#include "base/error.h"
#include "model/span.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    double span_s; /* from the first start to the last end, with the gaps between */
    double busy_s; /* the same without the gaps */
    double late_s; /* from the end of the last ignored kernel to the last end, if that is later */
    size_t operations;
    size_t kernels; /* those of the operations that are kernels */
    bool has_graph; /* some of them came from a graph */
} Recording;

/* Loads and claims CUPTI for this process, unless that has been done. The arguments are those of
 * cupti_load. After a failure nothing of CUPTI is attached. */
bool cupti_timer_open(int cuda_major, const char *file, Error *error);
bool cupti_timer_is_open(void);

/* Detaches CUPTI, which takes 4 ms, and opening it again 20 ms. The GPUs must be idle. */
void cupti_timer_close(void);

/* The caller waits for the GPU before both. A stop follows each start that succeeded, also if the work
 * failed.
 *
 * Kernels whose name contains `ignored`, which may be NULL, do not count. The stop fails if a record was lost
 * or is unfinished. Without any record, it succeeds with no operations and a span of 0. */
bool cupti_timer_start(const char *ignored, Error *error);
bool cupti_timer_stop(Recording *recording, Error *error);

/* One kernel, copy or memset. */
typedef struct {
    SpanKind kind;   /* all but copies to and from the host count as computing */
    uint32_t stream; /* CUPTI's number for it */
    uint32_t order;  /* rises with each call that issues work */
    uint64_t start_ns;
    uint64_t end_ns;
} GpuOperation;

/* From a start until its stop has returned, `watch` gets each operation that counts: one at a time, in no
 * order, and maybe in a thread of CUPTI. */
typedef void WatchOperation(void *state, GpuOperation operation);
void cupti_timer_watch(WatchOperation *watch, void *state);
