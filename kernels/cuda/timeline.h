/* Records what each stream does in one pass of a workload, from CUPTI's records. Nothing is added to the
 * streams, so a span is the time that its work ran, without any wait for its turn. */
#pragma once

#include "kernels/worker/workload.h"

typedef struct {
    /* Runs the work once, to its end. A rehearsal may be shorter, but launches every kernel: CUPTI adds its
     * code to each at the first launch that it records. */
    bool (*run)(void *state, bool is_rehearsal, Error *error);
    void *state;
} RecordedWork;

/* Fills the measurement's timeline, or else its condition `no_timeline` with the cause. Only the work or a
 * CUDA call can make it fail. CUPTI slows the calls of later cells, so it is detached again unless another
 * cell had attached it. */
bool timeline_record(Measurement *measurement, RecordedWork work, Error *error);
