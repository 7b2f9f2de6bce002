/* A cell's repetitions so far, warm-ups first, as the decisions on their number see them. */
#pragma once

#include "kernels/worker/workload.h"

typedef struct {
    double value;     /* of the main metric, or else `work_s` */
    double work_s;    /* the time that it reported, or else `pace_s` */
    double pace_s;    /* how long it took, with its untimed parts */
    double clock_mhz; /* the GPU's at the latest reading, or 0 */
    double clock_age_s;
} Repetition;

typedef struct {
    Repetition *items;
    size_t count;
} Repetitions;

/* Adds the repetition that the measurement has just made, in its arena. Reading the clock leaves the GPU idle
 * for a moment, so it is for warm-ups. */
void repetitions_add(Repetitions *series, const Measurement *measurement, double pace_s, bool reads_clock);
