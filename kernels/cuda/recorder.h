/* Makes CUPTI's timer ready in a worker, for `timer: kernel`, counters and timelines. */
#pragma once

#include "kernels/cuda/context.h"
#include "kernels/cuda/cupti_timer.h"
#include "kernels/worker/workload.h"

/* Gives NULL, or the reason why this job cannot use CUPTI, which lives as long as the GPU. The first call of
 * a process takes about 25 ms. It fails only if a CUDA call does. */
bool recorder_open(const Measurement *measurement, const char **obstacle, Error *error);

/* Starts a recording in which the gate does not count. The GPU must be idle. */
bool recorder_start(Gpu *gpu, Error *error);

/* Waits for all of the GPU's streams, and ends the recording. With `succeeded` false, it only does that, and
 * leaves the error of the work as it is. */
bool recorder_stop(bool succeeded, Recording *recording, Error *error);
