/* The driver sets a GPU up for its first process, and takes that down after its last, which is two fifths of
 * a worker's start and exit. The keeper is a worker that has started the driver, has no context, and sleeps.
 */
#pragma once

#include "runner/process/worker.h"
#include "runner/run/task.h"

/* It starts as {0}. */
typedef struct {
    WorkerProcess *worker;
    bool is_tried; /* so it keeps the GPU of the first job, or has failed to */
} Keeper;

/* Comes before the start of the job's worker. Where CUDA's start is part of what the job measures, the keeper
 * ends, so that the job finds the machine as any program would. */
void keeper_suit(Keeper *keeper, const Task *task, const Job *job, const Watch *watch);

void keeper_stop(Keeper *keeper);
