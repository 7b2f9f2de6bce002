#include "kernels/worker/device.h"

static const char cause[] = "built without CUDA; put nvcc on PATH and build again";

void gpu_survey(Arena *arena, MachineFacts *facts) {
    (void)arena;
    facts->no_gpu = cause;
}

Gpu *gpu_open(const GpuFacts *facts, Error *error) {
    (void)facts;
    error_set(error, "%s", cause);
    return NULL;
}

/* No Gpu is ever opened, so the rest only has to link. */

void gpu_close(Gpu *gpu) {
    (void)gpu;
}

bool gpu_settle(Gpu *gpu, Error *error) {
    (void)gpu;
    return FAIL(error, "%s", cause);
}

void gpu_observe(Gpu *gpu, size_t siblings, json_t *conditions, Disturbance *disturbance) {
    (void)siblings;
    (void)gpu;
    (void)conditions;
    (void)disturbance;
}

double gpu_clock_mhz(const Gpu *gpu) {
    (void)gpu;
    return 0;
}

GpuWatch *gpu_watch_open(const GpuFacts *facts) {
    (void)facts;
    return NULL;
}

void gpu_watch_close(GpuWatch *watch) {
    (void)watch;
}

void gpu_watch_begin(GpuWatch *watch) {
    (void)watch;
}

void gpu_watch_end(GpuWatch *watch, json_t *conditions, Disturbance *disturbance) {
    (void)watch;
    (void)conditions;
    (void)disturbance;
}
