/* `energy: true`: repeats a workload in a pass of its own, while a thread watches the GPU's energy counter.
 */
#pragma once

#include "kernels/worker/workload.h"

typedef struct {
    double joules; /* of one repetition */
    double watts;
} Energy;

/* Calls `run` for a second or more, and drops what it reports. Adds the conditions of docs/energy.md.
 * Skips the cell where there is no counter, or one that stands still. */
bool energy_measure(Step *run, void *state, Measurement *measurement, Energy *energy, Error *error);
