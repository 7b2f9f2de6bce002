/* What the worker itself needs of the GPU. cuda/ implements it, or no_cuda/ in a build without CUDA. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "model/disturbance.h"
#include "model/facts.h"

typedef struct Gpu Gpu;

/* Adds what a worker can find out about the machine. It creates no context. */
void gpu_survey(Arena *arena, MachineFacts *facts);

/* Creates the context of device 0, which the survey described as `facts`. NULL on failure. */
Gpu *gpu_open(const GpuFacts *facts, Error *error);
void gpu_close(Gpu *gpu);

/* Waits for all work, and fails if any call since the last time has. */
bool gpu_settle(Gpu *gpu, Error *error);

/* Puts the GPU's present state into `conditions`. Adds what disturbs a measurement to `disturbance`.
 * `siblings` processes on the GPU are gpuexp's own workers, which wait for their turn. */
void gpu_observe(Gpu *gpu, size_t siblings, json_t *conditions, Disturbance *disturbance);

/* The multiprocessors' present clock, or 0 if it is unknown. */
double gpu_clock_mhz(const Gpu *gpu);

/* As gpu_observe, for a GPU on which a program runs. It has no context, and does not count the program among
 * the other processes. NULL if the GPU cannot be watched, and the other functions take that. */
typedef struct GpuWatch GpuWatch;

GpuWatch *gpu_watch_open(const GpuFacts *facts);
void gpu_watch_close(GpuWatch *watch);

/* Around one run of the program. */
void gpu_watch_begin(GpuWatch *watch);
void gpu_watch_end(GpuWatch *watch, json_t *conditions, Disturbance *disturbance);
