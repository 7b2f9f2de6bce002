#include "kernels/cuda/recorder.h"

static bool pass_open_gate(Gpu *gpu, Error *error) {
    gpu->gate->open = 1;
    return CUDA(launch_gate(gpu->gate_on_device, 0, NULL), error) && CUDA(cudaDeviceSynchronize(), error);
}

/* That CUPTI starts does not prove that it can trace this GPU. A kernel of ours does, before a cell depends
 * on it. */
static bool try_cupti(Gpu *gpu, Error *error) {
    Error *obstacle = &gpu->cupti_obstacle;
    bool ok = CUDA(cudaDeviceSynchronize(), error);
    bool works =
        ok && cupti_timer_open(CUDART_VERSION / 1000, NULL, obstacle) && cupti_timer_start(NULL, obstacle);
    if (works) {
        Recording recording;
        ok = pass_open_gate(gpu, error);
        works = cupti_timer_stop(&recording, obstacle) &&
                (recording.span_s > 0 || FAIL(obstacle, "CUPTI records no kernels on this GPU"));
    }
    if (!works) {
        cupti_timer_close();
    }
    gpu->cupti = !ok ? CUPTI_UNTRIED : works ? CUPTI_USABLE : CUPTI_UNUSABLE;
    return ok;
}

bool recorder_open(const Measurement *measurement, const char **obstacle, Error *error) {
    Gpu *gpu = measurement->gpu;
    if (measurement->job->profile) {
        *obstacle = "CUPTI is left to the profiler";
        return true;
    }
    if (gpu->cupti == CUPTI_UNTRIED && !try_cupti(gpu, error)) {
        return false;
    }
    /* An earlier cell may have closed the timer. */
    if (gpu->cupti == CUPTI_USABLE && !cupti_timer_open(CUDART_VERSION / 1000, NULL, &gpu->cupti_obstacle)) {
        gpu->cupti = CUPTI_UNUSABLE;
    }
    *obstacle = gpu->cupti == CUPTI_USABLE ? NULL : gpu->cupti_obstacle.message;
    return true;
}

/* The first launch of a recording takes 0.3 ms on the host, so it must not be one of the timed work. */
bool recorder_start(Gpu *gpu, Error *error) {
    if (!cupti_timer_start(GATE_KERNEL_NAME, error)) {
        return false;
    }
    Recording unused;
    return pass_open_gate(gpu, error) || recorder_stop(false, &unused, error);
}

bool recorder_stop(bool succeeded, Recording *recording, Error *error) {
    Error later;
    bool ok = CUDA(cudaDeviceSynchronize(), succeeded ? error : &later) && succeeded;
    return cupti_timer_stop(recording, ok ? error : &later) && ok;
}
