/* The GPU of this process, as workloads see it. worker/device.h opens and closes it. */
#pragma once

#include "kernels/gpu/check.h"
#include "kernels/gpu/launchers.h"
#include "kernels/gpu/nvml.h"
#include "kernels/worker/device.h"

struct Gpu {
    int multiprocessors;
    bool is_mig;
    Gate *gate;           /* for timer.h */
    Gate *gate_on_device; /* the same, at the address that kernels use */
    Tally *tally;         /* device memory, for verifying kernels */
    Nvml *nvml;           /* NULL without NVML */
    NvmlDevice nvml_device;
};

/* Fails if the GPU has not that much memory free. */
bool gpu_check_memory(size_t bytes, Error *error);

/* These stand before and after a kernel on the default stream that adds to gpu->tally. */
bool gpu_clear_tally(Gpu *gpu, Error *error);
bool gpu_read_tally(Gpu *gpu, Tally *tally, Error *error);
